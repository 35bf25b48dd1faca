/** A match, step by step. */

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { SEATS } from "stich-client/web";
import { VerdictChip } from "../audit/verdict.js";
import { CopyField } from "../controls.js";
import { Bar, Message, useTitle } from "../shell.js";
import { useAsync } from "../state/use-async.js";
import { list, messageOf, seatName, t } from "../words/index.js";
import { Attempt } from "./attempt.js";
import { Chart } from "./chart.js";
import { AuditPanel, CostlyPanel, KeysPanel, RemarkText } from "./panels.js";
import { type Eyes, type Playback, idOf, linkTo, load, nameIn } from "./playback.js";
import { remarksFor } from "./remarks.js";
import type { Source } from "./source.js";
import { ReplayTable, seenHand } from "./table.js";
import { Timeline } from "./timeline.js";
import { useControls, usePosition } from "./use-position.js";
import { useReview } from "./use-review.js";

export interface ViewerProps {
  source: Source;
  /** Whose word the verdict is. */
  word: string;
  /** The page's address for other people. There is none for a file that was dropped on it. */
  url?: string;
  /** As in a link, for where the address names no place. */
  start?: string;
  back?: { href: string; label: string };
  isFile?: boolean;
}

export function Viewer(props: ViewerProps): JSX.Element {
  const { source, back, isFile } = props;
  const [steps, setSteps] = useState(0);
  const { value: playback, error } = useAsync((signal) => load(source, signal, setSteps), [source]);
  const end = playback?.frames.at(-1);
  useTitle(t.replay.replay, end && list(SEATS.map((seat) => nameIn(end, seat))));
  return (
    <>
      <Bar isFile={isFile}>
        <h1 class="unseen">{t.replay.replay}</h1>
        {playback && (
          <button class="bare" onClick={() => document.getElementById("audit")?.scrollIntoView()}>
            <VerdictChip audit={playback.audit} />
          </button>
        )}
        {back && (
          <a class="button slim" href={back.href}>
            {back.label}
          </a>
        )}
      </Bar>
      {playback ? (
        <Player {...props} playback={playback} />
      ) : (
        <Message>{error ? messageOf(error) : t.replay.loading(steps)}</Message>
      )}
    </>
  );
}

function Player({
  playback,
  source,
  word,
  url,
  start,
}: ViewerProps & { playback: Playback }): JSX.Element {
  const reviewing = useReview(source, playback);
  const opening = () => {
    const [first] = remarksFor(playback, undefined, "all");
    return first?.tone === "finding"
      ? first.index
      : (playback.rounds[0] ?? playback.frames.length - 1);
  };
  const [{ index, eyes }, move] = usePosition(playback, opening, start);
  const remarks = useMemo(
    () => remarksFor(playback, reviewing.review, eyes),
    [playback, reviewing.review, eyes],
  );
  const controls = useControls(playback, remarks, index, move);
  const frame = playback.frames[index];
  if (!frame) return <Message>{t.table.cannotShow}</Message>;
  const here = remarks.filter((it) => it.index === index);
  const seesTurn =
    seenHand(frame, frame.turn, eyes).length === frame.seats[frame.turn - 1]?.cardCount;
  const lists = { playback, remarks, eyes, controls };
  return (
    <main class="replay" data-at={idOf(playback, index)}>
      <div class="stage">
        <EyesChoice eyes={eyes} onChange={(eyes) => move({ eyes })} />
        <ReplayTable frame={frame} eyes={eyes} remarks={here} />
        <section class="now panel" tabIndex={0} aria-labelledby="round">
          <h2 id="round">{frame.title}</h2>
          <p class="round-aim">{frame.aim}</p>
          <div aria-live="polite">
            <p class="story">{frame.story}</p>
            {here.map((it, key) => (
              <p key={key} class={`remark ${it.tone}`}>
                <RemarkText remark={it} />
              </p>
            ))}
          </div>
          {here.length === 0 && <p class="quiet">{seesTurn ? frame.prompt : frame.openPrompt}</p>}
        </section>
        <Timeline {...lists} index={index} />
      </div>
      <div class="panels">
        <AuditPanel {...lists} word={word} />
        {source.explain && (
          <Attempt explain={source.explain} playback={playback} index={index} eyes={eyes} />
        )}
        <CostlyPanel {...lists} reviewing={reviewing} />
        <Chart
          playback={playback}
          index={index}
          showsFuture={eyes === "all"}
          onPick={controls.goTo}
        />
        {url && (
          <section class="panel">
            <CopyField label={t.replay.link} value={url + linkTo(playback, index, eyes)} />
          </section>
        )}
        <KeysPanel />
      </div>
    </main>
  );
}

/** Buttons, since the arrow keys would move through radio buttons, and open other hands. */
function EyesChoice({
  eyes,
  onChange,
}: {
  eyes: Eyes;
  onChange: (eyes: Eyes) => void;
}): JSX.Element {
  return (
    <div class="eyes" role="group" aria-label={t.replay.eyes}>
      {(["all", ...SEATS] as const).map((it) => (
        <button key={it} aria-pressed={it === eyes} onClick={() => onChange(it)}>
          {it === "all" ? t.replay.allHands : seatName(it)}
        </button>
      ))}
    </div>
  );
}
