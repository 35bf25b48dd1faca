import { type Card, Contract, Rank, Suit, type View } from "stich-client/web";

/** Black and red in turn. */
export const SUIT_ORDER = [Suit.CLUBS, Suit.HEARTS, Suit.SPADES, Suit.DIAMONDS];

export function isSolitaire({ table }: View): boolean {
  return table.case === "hardenberg" && table.value.contract === Contract.SOLITAIRE;
}

/** As a player holds them: by suit, and the jacks apart at the end, except in the solitaire. */
export function sorted(cards: Card[], view: View): Card[] {
  const position = ({ suit, rank }: Card) =>
    rank === Rank.JACK && !isSolitaire(view) ? 100 - suit : SUIT_ORDER.indexOf(suit) * 20 + rank;
  return cards.toSorted((a, b) => position(a) - position(b));
}
