/** The slider with its pins, the buttons, and the step's number. */

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { t } from "../words/index.js";
import type { ListProps } from "./panels.js";
import { indexOf } from "./playback.js";

/** The timeline has room for about this many pins of each kind. */
const SLOTS = 60;

const ICONS = {
  round: "M6 5l8 7l-8 7M18 5v14",
  trick: "M5 5l7 7l-7 7M12 5l7 7l-7 7",
  step: "M9 5l7 7l-7 7",
  play: "M8 5l11 7l-11 7z",
  pause: "M8 5v14M16 5v14",
};

export function Timeline(props: ListProps & { index: number }): JSX.Element {
  const { playback, remarks, eyes, controls, index } = props;
  const { sequences } = playback;
  const pins = useMemo(() => <Pins {...props} />, [playback, remarks, eyes]);
  const button = (key: string, label: string, icon: keyof typeof ICONS, isBack = false) => (
    <button title={label} aria-label={label} onClick={() => controls.press(key)}>
      <Icon name={icon} isBack={isBack} />
    </button>
  );
  return (
    <nav class="transport" aria-label={t.replay.steps}>
      <div class="timeline">
        {pins}
        <input
          type="range"
          min={0}
          max={sequences.length - 1}
          value={index}
          aria-label={t.replay.steps}
          aria-valuetext={`${t.replay.step} ${sequences[index] ?? 0}`}
          onInput={(event) => controls.goTo(event.currentTarget.valueAsNumber)}
        />
      </div>
      <StepNumber {...props} />
      <div class="keys">
        {button("R", t.replay.backRound, "round", true)}
        {button("T", t.replay.backTrick, "trick", true)}
        {button("ArrowLeft", t.replay.back, "step", true)}
        <button
          class="primary"
          aria-label={t.replay.play}
          aria-pressed={controls.isPlaying}
          onClick={() => controls.press(" ")}
        >
          <Icon name={controls.isPlaying ? "pause" : "play"} />
        </button>
        {button("ArrowRight", t.replay.forward, "step")}
        {button("t", t.replay.forwardTrick, "trick")}
        {button("r", t.replay.forwardRound, "round")}
      </div>
    </nav>
  );
}

function Icon({ name, isBack }: { name: keyof typeof ICONS; isBack?: boolean }): JSX.Element {
  return (
    <svg viewBox="0 0 24 24" class={isBack ? "flipped" : ""} aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** A shortcut for the mouse: the lists have the same. Of several in one place, the first there wins. */
function Pins({ playback: { frames, rounds }, remarks, controls }: ListProps): JSX.Element {
  const share = (index: number) => index / Math.max(frames.length - 1, 1);
  const slots = new Map(
    [...remarks].reverse().map((it) => [`${it.tone} ${Math.round(SLOTS * share(it.index))}`, it]),
  );
  return (
    <div class="pins" aria-hidden="true">
      {rounds
        .filter((_, number) => rounds.length <= SLOTS || number % 25 === 0)
        .map((index) => (
          <i key={index} style={{ left: `${100 * share(index)}%` }} />
        ))}
      {[...slots].map(([key, { index, tone, summary }]) => (
        <b
          key={key}
          class={tone}
          title={summary}
          style={{ left: `${100 * share(index)}%` }}
          onClick={() => controls.goTo(index)}
        />
      ))}
    </div>
  );
}

/** What is typed stays until it is entered or left, whatever the replay does meanwhile. */
function StepNumber({ playback, controls, index }: ListProps & { index: number }): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const shown = String(playback.sequences[index]);
  const finish = () => {
    if (typed !== undefined) controls.goTo(indexOf(playback, typed) ?? index);
    setTyped(undefined);
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    (document.activeElement as HTMLElement | null)?.blur();
  };
  return (
    <form class="number" onSubmit={submit}>
      <input
        id="number"
        type="text"
        inputMode="decimal"
        autocomplete="off"
        aria-label={t.replay.step}
        value={typed ?? shown}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={finish}
      />
      <span>{t.replay.of(playback.sequences.at(-1) ?? 0)}</span>
    </form>
  );
}
