import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type View, formatCard } from "stich-client/web";
import { Face } from "../cards/face.js";
import { PaceChoice } from "../fields.js";
import { linkToReplay } from "../state/links.js";
import type { Live } from "../state/use-match.js";
import { nameAt, t } from "../words/index.js";
import { Clock } from "./clock.js";
import { textOf } from "./notices.js";
import { askBefore, offerOf } from "./offers.js";
import type { Props } from "./player.js";
import { Proof } from "./proof.js";
import { OtherDevice, Share } from "./share.js";
import { ScoreSheet } from "./sheet.js";

/** The replay has the rest. */
const EVENTS_IN_HISTORY = 150;

export function Sidebar({ live, player }: Props): JSX.Element {
  const { view } = live.frame;
  return (
    <div class="sidebar">
      {player.moves.length > 0 && <BackToTheTable live={live} />}
      <ScoreSheet live={live} />
      <LastTrick view={view} />
      <History live={live} />
      {!view.result && <Options live={live} player={player} />}
      <Proof live={live} />
    </div>
  );
}

/** On a phone the table may have been scrolled out of sight. */
function BackToTheTable({ live }: { live: Live }): JSX.Element | null {
  const [isHidden, setHidden] = useState(false);
  useEffect(() => {
    const look = () => setHidden(scrollY > innerHeight / 3);
    addEventListener("scroll", look);
    look();
    return () => removeEventListener("scroll", look);
  }, []);
  if (!isHidden) return null;
  return (
    <button class="primary back-to-table" onClick={() => scrollTo(0, 0)}>
      <span>
        ↑ {t.table.yourTurn} <Clock view={live.frame.view} skewMs={live.skewMs} />
      </span>
    </button>
  );
}

function History({ live: { told, frame } }: { live: Live }): JSX.Element {
  const { sequence } = frame.view;
  const shown = told.slice(Math.max(sequence - EVENTS_IN_HISTORY, 0), sequence);
  return (
    <section class="panel history">
      <h2 id="history">{t.table.history}</h2>
      <div tabIndex={0} role="log" aria-labelledby="history">
        <div>
          {shown.map((sentences) => (
            <p
              key={sentences[0]?.sequence}
              class={sentences.some((it) => it.notable) ? "notable" : ""}
            >
              {textOf(sentences)}
            </p>
          ))}
        </div>
      </div>
    </section>
  );
}

function LastTrick({ view }: { view: View }): JSX.Element | null {
  const trick = view.lastTrick;
  if (!trick || view.result) return null;
  return (
    <section class="panel last-trick">
      <h2>{t.table.lastTrick}</h2>
      <ol>
        {trick.plays.map(
          ({ seat, card }) =>
            card && (
              <li key={formatCard(card)} class={seat === trick.seat ? "top" : ""}>
                <Face card={card} isSmall />
                <small>{nameAt(view, seat)}</small>
              </li>
            ),
        )}
      </ol>
    </section>
  );
}

function Options({ live, player }: Props): JSX.Element {
  const { matchId, round, table, settings } = live.latest;
  const lastGame = settings?.game.case === "hardenberg" ? settings.game.value.maxGames : 0;
  const isEndNear = table.case === "hardenberg" && lastGame > 0 && table.value.game + 1 >= lastGame;
  const requestEnd = isEndNear ? undefined : offerOf(live, "request-end");
  const leave = () =>
    player.ask({
      title: t.table.leaveTitle,
      text: t.table.leaveText,
      yes: t.table.leave,
      onYes: player.leave,
      isOpen: ({ latest }) => Boolean(latest.viewer),
    });
  return (
    <section class="panel">
      <h2>{t.table.thisTable}</h2>
      <Share label={t.lobby.watchLink} link={{ matchId }} />
      {round > 1 && (
        // In a tab of its own, so that the table is not left while a clock runs.
        <a class="button" href={linkToReplay(matchId)} target="_blank">
          {t.table.replayRounds}
        </a>
      )}
      {player.isSeated && <OtherDevice matchId={matchId} />}
      {requestEnd && (
        <button onClick={() => askBefore(player, requestEnd)}>{requestEnd.label}…</button>
      )}
      <div class="inline">
        <PaceChoice />
        {player.isSeated && <button onClick={leave}>{t.table.leave}…</button>}
      </div>
    </section>
  );
}
