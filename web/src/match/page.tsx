import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Contradiction, type SeatAction, StichError } from "stich-client/web";
import { Bar, Confirm, type Question, download } from "../controls.js";
import type { MatchLink } from "../state/links.js";
import { useSite } from "../state/site.js";
import { type Live, useMatch } from "../state/use-match.js";
import { useTask } from "../state/use-task.js";
import { gameName, messageOf } from "../words.js";
import { Lobby } from "./lobby.js";
import { type Player, hasLeft } from "./player.js";
import { Sidebar } from "./sidebar.js";
import { Table } from "./table.js";

export function MatchPage({ link }: { link: MatchLink }): JSX.Element {
  const { server } = useSite();
  const { live, isOffline, failure, restart } = useMatch(link.matchId);
  const view = live?.frame.view;
  const heading = view ? gameName(view.settings) : "Match";
  const isOnTurn = !failure && Boolean(view?.legalMoves.length);
  useEffect(() => {
    document.title = `${isOnTurn ? "Your turn · " : ""}${heading} · Stich`;
  }, [heading, isOnTurn]);
  return (
    <div class="match">
      <Bar>
        <h1>{heading}</h1>
        {view && !view.viewer && view.round > 0 && <span class="chip">Watching</span>}
        <p class="offline" role="status">
          {isOffline && !failure && `No connection to ${server}. Trying again…`}
        </p>
      </Bar>
      {failure ? (
        <Failure error={failure} matchId={link.matchId} />
      ) : (
        live && <Match live={live} link={link} restart={restart} />
      )}
    </div>
  );
}

function Match({
  live,
  link,
  restart,
}: {
  live: Live;
  link: MatchLink;
  restart: () => void;
}): JSX.Element {
  const task = useTask();
  const [question, ask] = useState<Question>();
  const [movedAt, setMovedAt] = useState(0);
  const { session, frame } = live;
  const { view } = frame;
  const player: Player = {
    task,
    ask,
    isSeated: session !== undefined && !hasLeft(live),
    // The reply to a move can come before the stream shows it.
    moves: task.isBusy || view.sequence < movedAt ? [] : view.legalMoves,
    move: (action: SeatAction | string) => {
      task.run(async () => setMovedAt((await session?.act(view, action))?.event.sequence ?? 0));
    },
    sideAction: (action) => task.run(async () => session?.act(live.latest, action)),
    leave: () => task.run(async () => session?.leave().then(restart)),
  };
  useEffect(task.dismiss, [view.turn, view.round]);
  return (
    <>
      {view.round === 0 && !view.result ? (
        <Lobby live={live} link={link} player={player} onSeated={restart} />
      ) : (
        <main class="room">
          <Table live={live} player={player} />
          <Sidebar live={live} player={player} />
        </main>
      )}
      <div class="unseen" role="log" aria-label="What happens at the table">
        {live.story.map(({ key, text }) => (
          <p key={key}>{text}</p>
        ))}
      </div>
      {question && <Confirm question={question} onClose={() => ask(undefined)} />}
    </>
  );
}

function Failure({ error, matchId }: { error: unknown; matchId: string }): JSX.Element {
  const isUnknown =
    error instanceof StichError && ["MATCH_NOT_FOUND", "MALFORMED"].includes(error.reason);
  return (
    <main class="lobby felt">
      <section class="paper" role="alert">
        {error instanceof Contradiction ? (
          <>
            <h2>The server contradicts itself</h2>
            <p>This page has stopped playing, because {error.finding}.</p>
            <pre>{error.message}</pre>
            <button
              class="primary"
              onClick={() => download(`${matchId}.evidence.txt`, error.message)}
            >
              Download the evidence
            </button>
          </>
        ) : (
          <>
            <h2>{isUnknown ? "There is no such match" : "This match cannot be shown"}</h2>
            <p>{isUnknown ? "Check that the link is complete." : messageOf(error)}</p>
          </>
        )}
        <p>
          <a href="#">Back to all tables</a>
        </p>
      </section>
    </main>
  );
}
