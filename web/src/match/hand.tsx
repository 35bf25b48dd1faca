/** The near seat: its cards, and the moves that are not cards. */

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Seat, formatAction, formatCard } from "stich-client/web";
import { Face } from "../cards/face.js";
import { Problem } from "../controls.js";
import { cardName, list, nameAt } from "../words.js";
import { isSolitaire, sorted } from "./order.js";
import type { Props } from "./player.js";
import { Backs, Plate } from "./seat.js";

export function Hand({ seat, live, player }: Props & { seat: Seat }): JSX.Element {
  const { view } = live.frame;
  const area = useRef<HTMLDivElement>(null);
  const hand = view.hands.find((it) => it.seat === seat);
  const cards = sorted(hand?.cards ?? [], view);
  const moves = player.moves.map(formatAction);
  const isOnTurn = moves.length > 0;
  const codes = cards.map((card) => formatCard(card));
  const tabStop = codes.find((code) => moves.includes(code)) ?? codes[0];

  // A turn brings the focus to the first move, unless the player is busy elsewhere on the page.
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (!isOnTurn || (focused !== document.body && !area.current?.contains(focused))) return;
    area.current?.querySelector<HTMLElement>(".playable")?.focus({ preventScroll: true });
  }, [isOnTurn, view.turn, hand?.cardCount]);

  return (
    <div class="near" ref={area} onKeyDown={(event) => steer(event, event.currentTarget)}>
      {cards.length === 0 && <Backs amount={Math.min(hand?.cardCount ?? 0, 13)} />}
      <div
        class={`hand ${cards.length <= 13 ? "fanned" : ""} ${isOnTurn ? "choosing" : ""}`}
        role="group"
        aria-label={player.isSeated ? "Your hand" : "Hand"}
      >
        {cards.map((card, index) => {
          const code = formatCard(card);
          const isPlayable = moves.includes(code);
          return (
            <button
              key={code}
              class={isPlayable ? "playable" : ""}
              style={{ "--at": index - (cards.length - 1) / 2 }}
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
          {isOnTurn && prompt({ live, player })}
        </p>
        <div class="moves">
          {moves.includes("take") && (
            <button class="playable primary" onClick={() => player.move("take")}>
              Take the trick
            </button>
          )}
          {isOnTurn && isSolitaire(view) && <Pass live={live} player={player} />}
        </div>
      </div>
      <Problem text={player.task.problem} />
    </div>
  );
}

function Pass({ live, player }: Props): JSX.Element | null {
  if (player.moves.some((it) => it.kind.case === "passTurn")) {
    return (
      <button class="playable primary" onClick={() => player.move("pass")}>
        Pass
      </button>
    );
  }
  const game = live.frame.view.settings?.game;
  if (game?.case === "hardenberg" && game.value.refuseFalsePass) return null;
  const fitting = player.moves.flatMap(({ kind }) =>
    kind.case === "playCard" ? `the ${cardName(kind.value)}` : [],
  );
  const warn = () =>
    player.ask({
      title: "That would be a false pass",
      text: `You can lay ${list(fitting)}. If you pass and are caught, by a challenge or by four passes in a row, the round ends and it costs you 200.`,
      yes: "Pass anyway",
      onYes: () => player.move("pass"),
    });
  return <button onClick={warn}>Pass…</button>;
}

function prompt({ live, player }: Props): string {
  const { view, finished, roundEnded } = live.frame;
  const { table } = view;
  if (player.moves.length === 0) {
    const isWaiting = view.turn && view.turn !== view.viewer && !finished && !roundEnded;
    return isWaiting ? `${nameAt(view, view.turn)} is on turn` : "";
  }
  const hasCard = player.moves.some((it) => it.kind.case === "playCard");
  if (table.case === "hardenberg" && isSolitaire(view)) {
    if (!hasCard) return "Your turn: nothing fits";
    return table.value.bonusTurn
      ? "Your turn again: lay another, or pass"
      : "Your turn: lay a card";
  }
  const top = table.value?.trick.at(-1)?.card;
  if (!top) return "Your turn: lead any card";
  const led = table.value?.trick[0]?.card ?? top;
  if (table.case === "hardenberg") return `Your turn: the ${cardName(led)} was led`;
  return hasCard
    ? `Your turn: beat the ${cardName(top)}`
    : `Your turn: nothing beats the ${cardName(top)}`;
}

/** The arrow keys, Home and End go through the moves or, between turns, through all the cards. */
function steer(event: KeyboardEvent, area: HTMLElement): void {
  // A key held down must not play the next turn too.
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const moves = [...area.querySelectorAll<HTMLElement>(".playable, .moves button")];
  const stops = moves.length > 0 ? moves : [...area.querySelectorAll<HTMLElement>(".hand button")];
  const at = stops.findIndex((it) => it === document.activeElement);
  const targets: Record<string, number> = {
    ArrowLeft: Math.max(at, 0) - 1,
    ArrowRight: at + 1,
    Home: 0,
    End: -1,
  };
  const target = targets[event.key];
  if (target === undefined) return;
  event.preventDefault();
  stops.at(target % stops.length)?.focus();
}
