/** Controls that several screens share. */

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Bot, Honorific, Suit } from "stich-client/web";
import { SuitSign } from "./cards/suits.js";
import type { Preferences } from "./state/memory.js";
import { useSite } from "./state/site.js";

export function Bar({ children }: { children?: ComponentChildren }): JSX.Element {
  return (
    <header class="bar">
      <a class="brand" href="#" aria-label="Stich: all tables">
        <SuitSign suit={Suit.CLUBS} />
        Stich
      </a>
      {children}
    </header>
  );
}

interface ChoiceProps {
  label: string;
  name: string;
  options: [value: string | number, label: string][];
  initial?: string | number;
  onChange?: (value: string) => void;
}

export function Choice({ label, name, options, initial, onChange }: ChoiceProps): JSX.Element {
  const select = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    if (select.current && initial !== undefined) select.current.value = String(initial);
  }, [initial]);
  return (
    <label class="field">
      <span>{label}</span>
      <select name={name} ref={select} onChange={(event) => onChange?.(event.currentTarget.value)}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Sets the preferences that a join takes its name and title from. */
export function NameFields({ hasTitle }: { hasTitle: boolean }): JSX.Element {
  const { memory } = useSite();
  const { name, honorific } = memory.preferences;
  return (
    <div class="fields">
      <label class="field">
        <span>Your name</span>
        <input
          name="name"
          type="text"
          required
          pattern=".*\S.*"
          maxLength={64}
          defaultValue={name}
          onInput={(event) => memory.prefer({ name: event.currentTarget.value.trim() })}
        />
      </label>
      {hasTitle && (
        <Choice
          label="Your title, should you lose"
          name="honorific"
          initial={honorific}
          options={[
            [Honorific.UNSPECIFIED, "Hardenberg"],
            [Honorific.MS, "Ms Hardenberg"],
            [Honorific.MR, "Mr. Hardenberg"],
          ]}
          onChange={(value) => memory.prefer({ honorific: Number(value) })}
        />
      )}
    </div>
  );
}

export function BotChoice({ onChange }: { onChange?: (bot: Bot) => void }): JSX.Element {
  const options: ChoiceProps["options"] = [
    [Bot.HEURISTIC, "Sensible"],
    [Bot.SEARCH, "Strong"],
    [Bot.RANDOM, "Random"],
  ];
  return (
    <Choice label="Bots" name="bot" options={options} onChange={(it) => onChange?.(Number(it))} />
  );
}

export function PaceChoice(): JSX.Element {
  const { memory } = useSite();
  return (
    <Choice
      label="Pace"
      name="pace"
      initial={memory.preferences.pace}
      options={[
        ["calm", "Calm"],
        ["brisk", "Brisk"],
        ["instant", "No pauses"],
      ]}
      onChange={(pace) => memory.prefer({ pace: pace as Preferences["pace"] })}
    />
  );
}

export function Problem({ text }: { text: string }): JSX.Element {
  return (
    <p class="problem" role="alert">
      {text}
    </p>
  );
}

/** Something that cannot be taken back. */
export interface Question {
  title: string;
  text: string;
  yes: string;
  onYes: () => void;
}

/** Cancel has the focus, so that a stray Enter does no harm. */
export function Confirm({
  question,
  onClose,
}: {
  question: Question;
  onClose: () => void;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const answer = (isYes: boolean) => () => {
    dialog.current?.close();
    if (isYes) question.onYes();
  };
  return (
    <dialog
      class="paper"
      ref={dialog}
      onClose={onClose}
      aria-labelledby="question"
      aria-describedby="stakes"
    >
      <h2 id="question">{question.title}</h2>
      <p id="stakes">{question.text}</p>
      <div class="buttons">
        <button onClick={answer(false)}>Cancel</button>
        <button class="primary" onClick={answer(true)}>
          {question.yes}
        </button>
      </div>
    </dialog>
  );
}

export function download(fileName: string, content: Uint8Array | string): void {
  const part = typeof content === "string" ? content : new Uint8Array(content);
  const href = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
