/** The table's wording for cards, players, scores and rules. */

import {
  type Card,
  Contract,
  Honorific,
  type Seat,
  type Settings,
  StichError,
  type Suit,
  type View,
  seatName,
} from "stich-client/web";

const SUITS = ["", "clubs", "spades", "hearts", "diamonds"];
const COURTS = ["jack", "queen", "king", "ace"];

export function suitName(suit: Suit): string {
  return SUITS[suit] ?? "";
}

export function cardName({ rank, suit }: Pick<Card, "rank" | "suit">): string {
  return `${COURTS[rank - 11] ?? rank} of ${suitName(suit)}`;
}

export function gameName(settings: Settings | undefined): string {
  return settings?.game.case === "hardenberg" ? "Hardenberg" : "Bauernheinrich";
}

/** Without the marks by which a name could reorder the sentence around it. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, "\ufffd");
}

export function nameAt(view: View, seat: Seat): string {
  return plain(view.players.find((it) => it.seat === seat)?.name ?? seatName(seat));
}

export function titleFor(honorific: Honorific | undefined): string {
  if (honorific === Honorific.MR) return "Mr. Hardenberg";
  return honorific === Honorific.MS ? "Ms Hardenberg" : "Hardenberg";
}

export function points(value: number): string {
  return value > 0 ? `+${value}` : String(value).replace("-", "−");
}

export function ordinal(place: number): string {
  return ["1st", "2nd", "3rd"][place - 1] ?? `${place}th`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function list(names: string[]): string {
  return new Intl.ListFormat("en-GB").format(names);
}

export function messageOf(error: unknown): string {
  if (error instanceof StichError && error.reason === "STALE") {
    return "The table had already moved on.";
  }
  const text = plain(error instanceof Error ? error.message : String(error));
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

export function contractName(contract: Contract): string {
  return ["", "No tricks", "No clubs", "No queens", "King and last", "Solitaire"][contract] ?? "";
}

/** What a newcomer needs for the round at hand: its aim, then how it is played. */
export function briefing({ table, settings }: View): { name: string; aim: string; how: string[] } {
  if (table.case !== "hardenberg" || settings?.game.case !== "hardenberg") {
    return {
      name: "Beat it or take it",
      aim: "Be the first to get rid of your cards.",
      how: [
        "Beat the top card of the trick, or take the whole trick into your hand.",
        "A higher card of its suit beats it (7 8 9 10 Q K A), and so does your own trump suit, shown by your name, on any other suit.",
        "Jacks beat all that, and only a higher jack beats a jack: ♣ ♠ ♥ ♦, highest first.",
        "With a card from everyone the trick leaves the game, and whoever completed it leads.",
      ],
    };
  }
  const { contract } = table.value;
  const { clubsPerCard, clubJackExempt, refuseFalsePass } = settings.game.value;
  const name = contractName(contract);
  if (contract === Contract.SOLITAIRE) {
    const how = [
      "Each suit's row starts with its 9, then its 8. After that it grows at either end.",
      "Lay one card that fits, or pass if none does. After an ace you may lay another.",
      refuseFalsePass
        ? "You cannot pass while a card fits."
        : "Passing while a card fits costs 200 if you are caught. Everyone has one challenge.",
    ];
    return { name, aim: "Lay all your cards first, for +200.", how };
  }
  const clubs = clubsPerCard ? "each club that you win" : "each trick with a club in it";
  const aims: Partial<Record<Contract, string>> = {
    [Contract.NO_TRICKS]: "Win no tricks: each one costs 10.",
    [Contract.NO_CLUBS]: `Avoid clubs: ${clubs} costs 20. ♣J ${clubJackExempt ? "is free" : "counts"}.`,
    [Contract.NO_QUEENS]: "Avoid queens: each one that you win costs 50.",
    [Contract.KING_AND_LAST]: "Avoid ♣K and the last trick: each costs 100.",
  };
  const how = [
    "Follow the suit that was led if you can. Its highest card wins, and the winner leads.",
    "The jacks are the only trumps, and a suit of their own: ♣ ♠ ♥ ♦, highest first.",
    "After the last round, the lowest total is stuck with the title.",
  ];
  return { name, aim: aims[contract] ?? "", how };
}
