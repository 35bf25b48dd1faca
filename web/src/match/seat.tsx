import type { JSX } from "preact";
import { type Seat, formatCard } from "stich-client/web";
import { Face } from "../cards/face.js";
import type { Place } from "../cards/middle.js";
import { SuitSign } from "../cards/suits.js";
import type { Live } from "../state/use-match.js";
import { nameAt, points, seatName, t } from "../words/index.js";
import { Clock } from "./clock.js";
import { askBefore, offerOf } from "./offers.js";
import type { Props } from "./player.js";

export function Opponent({
  seat,
  place,
  live,
  player,
}: Props & { seat: Seat; place: Place }): JSX.Element {
  const { view } = live.frame;
  const { cards = [], cardCount = 0 } = view.hands.find((it) => it.seat === seat) ?? {};
  const challenge =
    view.round === live.latest.round && offerOf(live, `challenge ${"NESW".charAt(seat - 1)}`);
  return (
    <div class={`seat ${place}`}>
      <Plate seat={seat} live={live} />
      {cards.length > 0 ? (
        <div class="open-hand">
          {cards.map((card) => (
            <Face key={formatCard(card)} card={card} isSmall />
          ))}
        </div>
      ) : (
        <Backs amount={Math.min(cardCount, 13)} />
      )}
      {challenge && (
        <button
          class="challenge"
          aria-label={challenge.label}
          onClick={() => askBefore(player, challenge, t.table.challenge)}
        >
          {t.table.challenge}
        </button>
      )}
    </div>
  );
}

export function Backs({ amount }: { amount: number }): JSX.Element {
  return (
    <div class="backs" aria-hidden="true">
      {Array.from({ length: amount }, (_, index) => (
        <i key={index} class="back" style={{ "--at": index - (amount - 1) / 2 }} />
      ))}
    </div>
  );
}

/** Who sits there, and how they stand. */
export function Plate({ seat, live }: { seat: Seat; live: Live }): JSX.Element {
  const { view, finished, roundEnded } = live.frame;
  const { table } = view;
  const name = nameAt(view, seat);
  const isOnTurn = view.turn === seat && !finished && !roundEnded;
  const held = view.hands.find((it) => it.seat === seat)?.cardCount ?? 0;
  const bauernheinrich = table.case === "bauernheinrich" ? table.value : undefined;
  const trump = bauernheinrich?.trumps.find((it) => it.seat === seat);
  const place = (bauernheinrich?.out.indexOf(seat) ?? -1) + 1;
  const score =
    table.case === "hardenberg" && table.value.roundScores.find((it) => it.seat === seat);
  const standing = standingOf(live, seat);
  return (
    <div class={`plate ${isOnTurn ? "on-turn" : ""}`} role="group" aria-label={seatName(seat)}>
      {trump ? (
        <span class="trump-suit">
          <span class="token">
            <SuitSign suit={trump.suit} />
          </span>
          {t.table.trump}
        </span>
      ) : (
        <span class="token letter" aria-hidden="true">
          {seatName(seat).charAt(0)}
        </span>
      )}
      <b title={name}>{name}</b>
      <small>
        {place > 0 ? t.table.out(t.place(place)) : t.cards(held)}
        {score && score.points !== 0 && <em> {points(score.points)}</em>}
        {isOnTurn && <span class="unseen">, {t.table.onTurn}</span>}
      </small>
      <span class="badges">
        {standing && <span class={`chip ${standing.tone}`}>{standing.text}</span>}
        {isOnTurn && <Clock view={view} skewMs={live.skewMs} />}
        {!isOnTurn && hasJustPassed(live, seat) && <span class="chip">{t.table.passed}</span>}
      </span>
    </div>
  );
}

/** There is room for one: who plays the seat comes before its title. */
function standingOf({ latest }: Live, seat: Seat): { text: string; tone: string } | undefined {
  const occupant = latest.players.find((it) => it.seat === seat);
  const state = latest.seats.find((it) => it.seat === seat);
  if (state?.left) return { text: t.table.botPlays, tone: "absent" };
  if (state?.away) return { text: t.table.away, tone: "absent" };
  if (latest.titleHolders.some((it) => it.name === occupant?.name))
    return { text: t.table.hasTitle, tone: "title" };
  return occupant?.bot ? { text: t.table.bot, tone: "" } : undefined;
}

/** Whether the seat's latest move in the round on show was a pass. */
function hasJustPassed({ events, frame: { view } }: Live, seat: Seat): boolean {
  for (let index = view.sequence - 1; index >= 0; index--) {
    const { cause, outcomes } = events[index] ?? {};
    if (outcomes?.some((it) => it.kind.case === "roundStarted")) return false;
    const kind =
      cause?.case === "acted" && cause.value.seat === seat && cause.value.action?.kind.case;
    if (kind === "passTurn" || kind === "playCard" || kind === "takeTrick")
      return kind === "passTurn";
  }
  return false;
}
