import type { JSX } from "preact";
import { type Seat, formatCard, seatName } from "stich-client/web";
import { Face } from "../cards/face.js";
import { SuitSign } from "../cards/suits.js";
import type { Live } from "../state/use-match.js";
import { count, nameAt, ordinal, points, titleFor } from "../words.js";
import { Clock } from "./clock.js";
import type { Props } from "./player.js";
import type { Place } from "./table.js";

export function Opponent({
  seat,
  place,
  live,
  player,
}: Props & { seat: Seat; place: Place }): JSX.Element {
  const { view } = live.frame;
  const { cards = [], cardCount = 0 } = view.hands.find((it) => it.seat === seat) ?? {};
  const backs = Math.min(cardCount, 13);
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
        <Backs amount={backs} />
      )}
      <Challenge seat={seat} live={live} player={player} />
    </div>
  );
}

export function Backs({ amount }: { amount: number }): JSX.Element {
  return (
    <div class="backs" aria-hidden="true">
      {Array.from({ length: amount }, (_, index) => (
        <i key={index} style={{ "--at": index - (amount - 1) / 2 }} />
      ))}
    </div>
  );
}

/** Who sits there, and how they stand. */
export function Plate({ seat, live }: { seat: Seat; live: Live }): JSX.Element {
  const { view, finished, roundEnded } = live.frame;
  const { table } = view;
  const name = nameAt(view, seat);
  const occupant = view.players.find((it) => it.seat === seat);
  const title = view.titleHolders.find((it) => it.name === occupant?.name);
  const isOnTurn = view.turn === seat && !finished && !roundEnded;
  const held = view.hands.find((it) => it.seat === seat)?.cardCount ?? 0;
  const bauernheinrich = table.case === "bauernheinrich" ? table.value : undefined;
  const trump = bauernheinrich?.trumps.find((it) => it.seat === seat);
  const place = (bauernheinrich?.out.indexOf(seat) ?? -1) + 1;
  const score =
    table.case === "hardenberg" && table.value.roundScores.find((it) => it.seat === seat);
  return (
    <div class={`plate ${isOnTurn ? "on-turn" : ""}`} role="group" aria-label={seatName(seat)}>
      {trump ? (
        <span class="token" title="This seat's trump suit">
          <span class="unseen">Trumps: </span>
          <SuitSign suit={trump.suit} />
        </span>
      ) : (
        <span class="token letter" aria-hidden="true">
          {seatName(seat).charAt(0)}
        </span>
      )}
      <b title={name}>{name}</b>
      <small>
        {place > 0 ? `Out ${ordinal(place)}` : count(held, "card")}
        {score && score.points !== 0 && <em> {points(score.points)}</em>}
        {isOnTurn && <span class="unseen">, on turn</span>}
      </small>
      <span class="badges">
        {title && !view.result && <span class="chip title">{titleFor(title.honorific)}</span>}
        {isOnTurn && <Clock view={view} skewMs={live.skewMs} />}
        {!isOnTurn && hasJustPassed(live, seat) && <span class="chip">Passed</span>}
      </span>
    </div>
  );
}

/** Whether the seat's latest move in the round on show was a pass. */
function hasJustPassed({ events, frame: { view } }: Live, seat: Seat): boolean {
  for (let index = view.sequence - 1; index >= 0 && !view.result; index--) {
    const { cause, outcomes } = events[index] ?? {};
    if (outcomes?.some((it) => it.kind.case === "roundStarted")) return false;
    const kind =
      cause?.case === "acted" && cause.value.seat === seat && cause.value.action?.kind.case;
    if (kind === "passTurn" || kind === "playCard" || kind === "takeTrick")
      return kind === "passTurn";
  }
  return false;
}

function Challenge({ seat, live, player }: Props & { seat: Seat }): JSX.Element | null {
  const { view } = live.frame;
  const action = view.sideActions.find(
    ({ kind }) => kind.case === "challenge" && kind.value.seat === seat,
  );
  if (!action || view.round !== live.latest.round || live.latest.result) return null;
  const name = nameAt(view, seat);
  const ask = () =>
    player.ask({
      title: `Challenge ${name}?`,
      text: `If ${name} has passed in this round while a card fitted, the round ends and that costs them 200. If not, you lose nothing but your one challenge.`,
      yes: "Challenge",
      onYes: () => player.sideAction(action),
    });
  return (
    <button class="challenge" onClick={ask} aria-label={`Challenge ${name}`}>
      Challenge
    </button>
  );
}
