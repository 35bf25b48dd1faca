import type { JSX } from "preact";
import { type View, formatCard } from "stich-client/web";
import { Face } from "../cards/face.js";
import { PaceChoice } from "../controls.js";
import { briefing, nameAt, points } from "../words.js";
import { Share } from "./lobby.js";
import type { Props } from "./player.js";
import { Proof } from "./proof.js";
import { ScoreSheet } from "./sheet.js";

export function Sidebar({ live, player }: Props): JSX.Element {
  const { view } = live.frame;
  return (
    <div class="sidebar">
      <ScoreSheet live={live} />
      <LastTrick view={view} />
      {!view.result && (
        <section class="panel">
          <h2>How to play</h2>
          <ul class="how">
            {briefing(view).how.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </section>
      )}
      <Proof live={live} />
      {!view.result && <Options live={live} player={player} />}
    </div>
  );
}

function LastTrick({ view }: { view: View }): JSX.Element | null {
  const trick = view.lastTrick;
  if (!trick || view.result) return null;
  const isCompleted = trick.plays.at(-1)?.seat === trick.seat;
  const verb = view.table.case === "hardenberg" ? "Won" : isCompleted ? "Completed" : "Taken";
  return (
    <section class="panel last-trick">
      <h2>Last trick</h2>
      <ol>
        {trick.plays.map(
          ({ seat, card }) =>
            card && (
              <li key={formatCard(card)}>
                <Face card={card} isSmall />
                <small>{nameAt(view, seat)}</small>
              </li>
            ),
        )}
      </ol>
      <p>
        {verb} by {nameAt(view, trick.seat)}
        {trick.points ? `: ${points(trick.points)}` : "."}
      </p>
    </section>
  );
}

function Options({ live, player }: Props): JSX.Element {
  const { matchId, sideActions } = live.latest;
  const requestEnd = sideActions.find((it) => it.kind.case === "requestEnd");
  const askForEnd = () =>
    player.ask({
      title: "Ask for the end?",
      text: "This game is played out, and at most one more.",
      yes: "Ask for the end",
      onYes: () => requestEnd && player.sideAction(requestEnd),
    });
  const leave = () =>
    player.ask({
      title: "Leave for good?",
      text: "A bot plays on in your seat, and you cannot come back to it. If you only close the page, the seat stays yours.",
      yes: "Leave",
      onYes: player.leave,
    });
  return (
    <section class="panel">
      <h2>This table</h2>
      <Share label="Link to watch" link={{ matchId }} />
      <div class="inline">
        <PaceChoice />
        {requestEnd && <button onClick={askForEnd}>Ask for the end…</button>}
        {player.isSeated && <button onClick={leave}>Leave…</button>}
      </div>
    </section>
  );
}
