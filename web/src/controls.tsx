/** Controls that several screens share. */

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "./words/index.js";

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

/** It scrolls into view, since its form may be longer than the screen. */
export function Problem({ text }: { text: string }): JSX.Element {
  const element = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    if (text) element.current?.scrollIntoView({ block: "nearest" });
  }, [text]);
  return (
    <p class="problem" role="alert" ref={element}>
      {text}
    </p>
  );
}

interface CopyProps {
  label: string;
  value: string;
  children?: ComponentChildren;
}

export function CopyField({ label, value, children }: CopyProps): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState("");
  const copy = () => {
    field.current?.select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- plain HTTP has no navigator.clipboard
    if (document.execCommand("copy")) setCopied(value);
    field.current?.blur();
  };
  return (
    <div class="inline">
      <label class="field">
        <span>{label}</span>
        <input type="text" readOnly value={value} ref={field} />
      </label>
      <button type="button" onClick={copy} aria-live="polite">
        {copied === value ? t.copied : t.copy}
        <span class="unseen">: {label}</span>
      </button>
      {children}
    </div>
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Something that cannot be taken back. Cancel has the focus, so that a stray Enter does no harm. */
  yes?: { label: string; act: () => void };
  children: ComponentChildren;
}

export function Dialog({ title, onClose, yes, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const answer = (act?: () => void) => () => {
    dialog.current?.close();
    act?.();
  };
  return (
    <dialog class="paper" ref={dialog} onClose={onClose} aria-labelledby="dialog-title">
      <h2 id="dialog-title">{title}</h2>
      {children}
      <div class="buttons">
        <button onClick={answer()}>{yes ? t.cancel : t.close}</button>
        {yes && (
          <button class="primary" onClick={answer(yes.act)}>
            {yes.label}
          </button>
        )}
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
