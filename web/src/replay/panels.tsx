/** The lists beside a replay. */

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Verdict } from "../audit/verdict.js";
import { t } from "../words/index.js";
import { type Eyes, type Playback, linkTo } from "./playback.js";
import type { Remark } from "./remarks.js";
import type { Controls } from "./use-position.js";
import type { Reviewing } from "./use-review.js";

export interface ListProps {
  playback: Playback;
  remarks: Remark[];
  eyes: Eyes;
  controls: Controls;
}

export function RemarkText({ remark: { text, detail } }: { remark: Remark }): JSX.Element {
  return (
    <>
      {text && (detail ? <b>{text} </b> : text)}
      {detail && <span lang="en">{detail}</span>}
    </>
  );
}

export function AuditPanel({ word, ...props }: ListProps & { word: string }): JSX.Element {
  const count = (tone: string) => props.remarks.filter((it) => it.tone === tone).length;
  return (
    <section class="panel" id="audit">
      <h2>{t.replay.audit}</h2>
      <Verdict
        audit={props.playback.audit}
        word={word}
        findings={<Remarks {...props} tone="finding" />}
      />
      {count("note") > 0 && (
        <details>
          <summary>{t.audit.notes(count("note"))}</summary>
          <Remarks {...props} tone="note" />
        </details>
      )}
      {count("note") + count("finding") > 0 && (
        <Jump {...props} press="f" label={t.replay.nextMark} />
      )}
    </section>
  );
}

export function CostlyPanel({
  reviewing,
  ...props
}: ListProps & { reviewing: Reviewing }): JSX.Element {
  const { status, start } = reviewing;
  const hasAny = props.remarks.some((it) => it.tone === "costly");
  return (
    <section class="panel">
      <h2>{t.replay.costly}</h2>
      {start && <button onClick={start}>{t.replay.startReview}</button>}
      {!start && (
        <p class="quiet">{status || (hasAny ? t.replay.costlyHint : t.replay.noneCostly)}</p>
      )}
      <Remarks {...props} tone="costly" />
      {hasAny && <Jump {...props} press="m" label={t.replay.nextCostly} />}
    </section>
  );
}

function Jump({
  controls,
  press,
  label,
}: ListProps & { press: string; label: string }): JSX.Element {
  const jump = () => {
    controls.press(press);
    scrollTo(0, 0);
  };
  return <button onClick={jump}>{label}</button>;
}

/** Through a seat's eyes, a remark names its cards only at its own step. */
function Remarks({
  playback,
  remarks,
  eyes,
  controls,
  tone,
}: ListProps & { tone: string }): JSX.Element {
  const follow = (index: number) => (event: Event) => {
    event.preventDefault();
    controls.goTo(index);
    scrollTo(0, 0);
  };
  return useMemo(
    () => (
      <ul class={`remarks ${tone}`}>
        {remarks
          .filter((it) => it.tone === tone)
          .map((it, key) => (
            <li key={key}>
              <a href={linkTo(playback, it.index, eyes)} onClick={follow(it.index)}>
                {t.replay.step} {playback.sequences[it.index]}
              </a>{" "}
              {eyes === "all" ? <RemarkText remark={it} /> : it.summary}
            </li>
          ))}
      </ul>
    ),
    [playback, remarks, eyes],
  );
}

export function KeysPanel(): JSX.Element {
  return (
    <section class="panel key-help">
      <h2>{t.replay.keys}</h2>
      <dl>
        {t.replay.keyHelp.flatMap(([keys, does]) => [
          <dt key={keys}>{keys}</dt>,
          <dd key={does}>{does}</dd>,
        ])}
      </dl>
    </section>
  );
}
