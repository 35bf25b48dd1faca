/** The near seat: its cards, and the moves that are not cards. */

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Seat, formatAction, formatCard } from "stich-client/web";
import { Face } from "../cards/face.js";
import type { Live } from "../state/use-match.js";
import { t } from "../words/index.js";
import { offerOf } from "./offers.js";
import type { Props } from "./player.js";
import { Backs, Plate } from "./seat.js";

/** A phone shows up to so many cards in one row. */
const CARDS_IN_A_ROW = 8;
/** A longer prompt lists cards that are raised anyway, and would push them off a phone. */
const LONGEST_PROMPT = 56;
/** Nobody is offered to call the clock on someone who is merely thinking. */
const THINKING_MS = 5000;

export function Hand({ seat, live, player }: Props & { seat: Seat }): JSX.Element {
  const { view } = live.frame;
  const area = useRef<HTMLDivElement>(null);
  const hand = view.hands.find((it) => it.seat === seat);
  // A server of the first release has no words, but can still be played on.
  const cards = (view.viewer ? view.guide?.hand : undefined) ?? hand?.cards ?? [];
  const trumps = view.guide?.trumps.map((it) => formatCard(it)) ?? [];
  const moves = player.moves.map(formatAction);
  const isOnTurn = moves.length > 0;
  const codes = cards.map((card) => formatCard(card));
  const tabStop = codes.find((code) => moves.includes(code)) ?? codes[0];

  // The focus stays with the hand, and a turn brings it to the first move, unless it is elsewhere.
  useLayoutEffect(() => {
    if (!area.current || !hasFocus(area.current)) return;
    const isLost = document.activeElement === document.body;
    const stop = isOnTurn ? ".playable" : isLost && ".hand [tabindex='0']";
    if (stop) area.current.querySelector<HTMLElement>(stop)?.focus({ preventScroll: true });
  }, [isOnTurn, view.turn, hand?.cardCount]);
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      if (area.current && hasFocus(area.current)) steer(event, area.current);
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  const overlapped = (rows: number) => Math.max(Math.ceil(cards.length / rows) - 1, 1);
  return (
    <div class="near" ref={area}>
      {cards.length === 0 && <Backs amount={Math.min(hand?.cardCount ?? 0, 13)} />}
      <div
        class={`hand ${cards.length <= 13 ? "fanned" : ""} ${isOnTurn ? "choosing" : ""}`}
        style={{
          "--wide": overlapped(1),
          "--narrow": overlapped(cards.length > CARDS_IN_A_ROW ? 2 : 1),
        }}
        role="group"
        aria-label={t.table.hand}
      >
        {cards.map((card, index) => {
          const code = formatCard(card);
          const isPlayable = moves.includes(code);
          return (
            <button
              key={code}
              class={`${isPlayable ? "playable" : ""} ${trumps.includes(code) ? "trump" : ""}`}
              style={{ "--at": index - (cards.length - 1) / 2 }}
              title={trumps.includes(code) ? t.table.trump : undefined}
              tabIndex={code === tabStop ? 0 : -1}
              aria-disabled={!isPlayable}
              // For any other card, the server's refusal explains the rule.
              onClick={() => isOnTurn && player.move(code)}
            >
              <Face card={card} />
            </button>
          );
        })}
      </div>
      <div class="controls">
        <Plate seat={seat} live={live} />
        <p class={`prompt ${isOnTurn ? "yours" : ""}`}>{prompt({ live, player })}</p>
        <p class="unseen" role="status">
          {isOnTurn && view.guide?.prompt}
        </p>
        <div class="moves">
          {isOnTurn ? (
            <OtherMoves live={live} player={player} />
          ) : (
            <CallClock key={lastMove(live)} live={live} player={player} />
          )}
        </div>
      </div>
    </div>
  );
}

function prompt({ live, player }: Props): string {
  const { guide, table, turn, viewer } = live.frame.view;
  const text = guide?.prompt ?? "";
  if (player.moves.length === 0) return turn === viewer ? "" : text;
  if (text && text.length <= LONGEST_PROMPT) return text;
  return table.case === "hardenberg" && table.value.bonusTurn
    ? t.table.bonusTurn
    : t.table.pickRaised;
}

function OtherMoves({ live, player }: Props): JSX.Element | null {
  const { moveLabels = [], falsePassWarning } = live.frame.view.guide ?? {};
  const index = player.moves.findIndex((it) => it.kind.case !== "playCard");
  const other = player.moves[index];
  if (other) {
    return (
      <button class="playable primary" onClick={() => player.move(other)}>
        {moveLabels[index] ?? formatAction(other)}
      </button>
    );
  }
  if (!falsePassWarning) return null;
  const turn = lastMove(live);
  const warn = () =>
    player.ask({
      title: t.table.falsePass,
      text: falsePassWarning,
      yes: t.table.passAnyway,
      onYes: () => player.move("pass"),
      isOpen: (now) => lastMove(now) === turn && now.latest.round === live.latest.round,
    });
  return <button onClick={warn}>{t.table.pass}</button>;
}

function CallClock({ live, player }: Props): JSX.Element | null {
  const [hasWaited, setWaited] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setWaited(true), THINKING_MS);
    return () => clearTimeout(timer);
  }, []);
  const offer = offerOf(live, "call-clock");
  if (!offer || !hasWaited) return null;
  return (
    <button title={offer.label} onClick={() => player.sideAction(offer.action)}>
      {t.table.callClock}
    </button>
  );
}

/** The event that began the running turn. */
function lastMove({ events }: Live): number | undefined {
  const isMove = (kind = "") => ["playCard", "passTurn", "takeTrick"].includes(kind);
  return events.findLast(
    ({ cause }) => cause.case === "acted" && isMove(cause.value.action?.kind.case),
  )?.sequence;
}

function hasFocus(area: HTMLElement): boolean {
  return document.activeElement === document.body || area.contains(document.activeElement);
}

/** The arrow keys, Home and End go through the moves or, between turns, through all the cards. */
function steer(event: KeyboardEvent, area: HTMLElement): void {
  // A key held down must not play the next turn too.
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const isOnTurn = area.querySelector(".playable") !== null;
  const stops = [
    ...area.querySelectorAll<HTMLElement>(isOnTurn ? ".playable, .moves button" : ".hand button"),
  ];
  const at = stops.findIndex((it) => it === document.activeElement);
  const targets: Record<string, number> = {
    ArrowLeft: Math.max(at, 0) - 1,
    ArrowRight: at + 1,
    Home: 0,
    End: -1,
  };
  const target = targets[event.key];
  if (target === undefined || stops.length === 0) return;
  event.preventDefault();
  stops.at(target % stops.length)?.focus();
}
