import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MatchStatus, type MatchSummary, parseCard } from "stich-client/web";
import { Face } from "../cards/face.js";
import { Problem } from "../controls.js";
import { linkTo, readLink } from "../state/links.js";
import { useSite } from "../state/site.js";
import { count, gameName, list, messageOf, plain } from "../words.js";
import { NewMatch } from "./new-match.js";

const SHOWN = 8;

export function Home(): JSX.Element {
  useEffect(() => {
    document.title = "Stich";
  }, []);
  return (
    <main class="home felt">
      <header class="hero">
        <div class="spread" aria-hidden="true">
          {["9D", "JS", "QH", "KC", "AH"].map((code) => (
            <Face key={code} card={parseCard(code)} />
          ))}
        </div>
        <h1>Stich</h1>
        <p>Two card games for four, at a table that you need not take on trust.</p>
      </header>
      <NewMatch />
      <div class="stack">
        <JoinByLink />
        <Visits />
        <Listed />
      </div>
    </main>
  );
}

function JoinByLink(): JSX.Element {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState("");
  const go = (event: Event) => {
    event.preventDefault();
    const link = readLink(text);
    if (link) location.hash = linkTo(link);
    else setProblem("That is neither an invitation link nor a match id of 26 letters and digits.");
  };
  return (
    <form class="paper" onSubmit={go}>
      <h2>Join or watch</h2>
      <div class="inline">
        <label class="field">
          <span>Link or match id</span>
          <input type="text" required onInput={(event) => setText(event.currentTarget.value)} />
        </label>
        <button>Go</button>
      </div>
      <Problem text={problem} />
    </form>
  );
}

function Visits(): JSX.Element | null {
  const visits = useSite().memory.visits.slice(0, SHOWN);
  if (visits.length === 0) return null;
  return (
    <section class="paper">
      <h2>Your latest matches</h2>
      <ul class="tables">
        {visits.map(({ matchId, game, timeMs }) => (
          <li key={matchId}>
            <a href={linkTo({ matchId })}>
              <b>{game}</b>
              <span>
                {new Date(timeMs).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
              </span>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Listed(): JSX.Element {
  const { client } = useSite();
  const [matches, setMatches] = useState<MatchSummary[]>();
  const [problem, setProblem] = useState("");
  useEffect(() => {
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout>;
    const latest = async (status: MatchStatus) => {
      const found = [];
      for await (const match of client.listMatches({
        status,
        pageSize: SHOWN,
        signal: stop.signal,
      })) {
        if (found.push(match) === SHOWN) break;
      }
      return found;
    };
    const refresh = async () => {
      try {
        setMatches(
          (await Promise.all([MatchStatus.WAITING, MatchStatus.PLAYING].map(latest))).flat(),
        );
        setProblem("");
      } catch (error) {
        setProblem(messageOf(error));
      }
      if (!stop.signal.aborted) timer = setTimeout(() => void refresh(), 5000);
    };
    void refresh();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [client]);
  return (
    <section class="paper">
      <h2>Public tables</h2>
      {matches?.length === 0 && <p class="quiet">None just now.</p>}
      <ul class="tables">
        {matches?.map(({ matchId, settings, players }) => (
          <li key={matchId}>
            <a href={linkTo({ matchId })}>
              <b>{gameName(settings)}</b>
              <span>
                {players.length < 4 ? `${count(4 - players.length, "seat")} free` : "Watch"}
              </span>
              <small>{list(players.map((it) => plain(it.name)))}</small>
            </a>
          </li>
        ))}
      </ul>
      <Problem text={problem} />
    </section>
  );
}
