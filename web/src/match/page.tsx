import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Contradiction, StichError, type View, formatAction } from "stich-client/web";
import { Dialog, download } from "../controls.js";
import { Bar, Message, useTitle } from "../shell.js";
import { takeOver } from "../state/handover.js";
import { type MatchLink, linkTo } from "../state/links.js";
import { useSite } from "../state/site.js";
import { sleep, useAsync } from "../state/use-async.js";
import { type Live, useMatch } from "../state/use-match.js";
import { useTask } from "../state/use-task.js";
import { gameName, messageOf, t } from "../words/index.js";
import { Lobby } from "./lobby.js";
import { useNotices } from "./notices.js";
import { type Player, type Question, hasLeft } from "./player.js";
import { Result } from "./result.js";
import { Sidebar } from "./sidebar.js";
import { Table } from "./table.js";

/** Without pauses the next turn can come between the two halves of a double tap. */
const DOUBLE_TAP_MS = 400;

export function MatchPage({ link }: { link: MatchLink }): JSX.Element {
  return link.handover ? <Handover link={link} packed={link.handover} /> : <Followed link={link} />;
}

function Handover({ link: { matchId }, packed }: { link: MatchLink; packed: string }): JSX.Element {
  const site = useSite();
  const { error } = useAsync(async () => {
    await takeOver(site, matchId, packed);
    location.replace(linkTo({ matchId }));
  }, [packed]);
  return (
    <>
      <Bar />
      {error ? <Failure error={error} matchId={matchId} /> : <Message>{t.connecting}</Message>}
    </>
  );
}

function Followed({ link }: { link: MatchLink }): JSX.Element {
  const { live, failure, restart } = useMatch(link.matchId);
  const view = live?.frame.view;
  const heading = gameName(view?.settings);
  useTitle(Boolean(view?.legalMoves.length) && t.table.yourTurn, heading);
  return (
    <>
      <Bar>
        {heading && <h1>{heading}</h1>}
        {view && !view.viewer && view.round > 0 && <span class="chip">{t.table.watching}</span>}
        {view && view.round > 0 && !view.result && <Rules view={view} />}
      </Bar>
      {failure ? (
        <Failure error={failure} matchId={link.matchId} />
      ) : live ? (
        <Match live={live} link={link} restart={restart} />
      ) : (
        <Message>{t.connecting}</Message>
      )}
    </>
  );
}

function Rules({ view: { guide } }: { view: View }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button class="slim" onClick={() => setOpen(true)}>
        {t.table.rules}
      </button>
      <button
        class="slim to-sidebar"
        onClick={() => document.querySelector(".sidebar")?.scrollIntoView()}
      >
        {t.table.more}
      </button>
      {isOpen && guide && (
        <Dialog title={guide.title} onClose={() => setOpen(false)}>
          {[guide.aim, ...guide.rules].map((rule) => (
            <p key={rule}>{rule}</p>
          ))}
        </Dialog>
      )}
    </>
  );
}

interface MatchProps {
  live: Live;
  link: MatchLink;
  restart: () => void;
}

function Match({ live, link, restart }: MatchProps): JSX.Element {
  const task = useTask();
  const [question, ask] = useState<Question>();
  const [movedAt, setMovedAt] = useState(0);
  const notices = useNotices(live);
  // A question may stay open while the match goes on.
  const latest = useRef(live.latest);
  latest.current = live.latest;
  const { session, frame } = live;
  const { view } = frame;
  const player: Player = {
    task,
    ask,
    notices,
    isSeated: session !== undefined && !hasLeft(live),
    // The reply to a move can come before the stream shows it.
    moves: task.isBusy("move") || view.sequence < movedAt ? [] : view.legalMoves,
    move: (action) =>
      task.run("move", async () => {
        setMovedAt((await session?.act(view, action))?.event.sequence ?? 0);
        notices.markSeen();
        await sleep(DOUBLE_TAP_MS);
      }),
    sideAction: (action) =>
      task.run(formatAction(action), async () => session?.act(latest.current, action)),
    leave: () => task.run("leave", async () => session?.leave().then(restart)),
  };
  useEffect(task.dismiss, [view.turn, view.round]);
  const isAsked = question !== undefined && !live.latest.result && question.isOpen(live);
  useEffect(() => {
    if (!isAsked) ask(undefined);
  }, [isAsked]);
  return (
    <>
      {view.round === 0 && !view.result ? (
        <Lobby live={live} link={link} player={player} onSeated={restart} />
      ) : (
        <main class="room">
          {view.result ? (
            <Result live={live} player={player} />
          ) : (
            <Table live={live} player={player} />
          )}
          <Sidebar live={live} player={player} />
        </main>
      )}
      {isAsked && (
        <Dialog
          title={question.title}
          yes={{ label: question.yes, act: question.onYes }}
          onClose={() => ask(undefined)}
        >
          <p>{question.text}</p>
        </Dialog>
      )}
    </>
  );
}

function Failure({ error, matchId }: { error: unknown; matchId: string }): JSX.Element {
  const isUnknown =
    error instanceof StichError && ["MATCH_NOT_FOUND", "MALFORMED"].includes(error.reason);
  return (
    <Message>
      {error instanceof Contradiction ? (
        <>
          <h2>{t.table.contradiction}</h2>
          <p>{t.table.stopped}</p>
          <button
            class="primary"
            onClick={() => download(`${matchId}.evidence.txt`, error.message)}
          >
            {t.table.evidence}
          </button>
          <pre lang="en">{error.message}</pre>
        </>
      ) : (
        <>
          <h2>{isUnknown ? t.table.noMatch : t.table.cannotShow}</h2>
          <p>{isUnknown ? t.table.checkLink : messageOf(error)}</p>
        </>
      )}
      <a href="#">{t.allTables}</a>
    </Message>
  );
}
