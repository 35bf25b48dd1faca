/** Where a replay stands, and the keys and links that move it. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { fieldsIn } from "../state/links.js";
import { type Eyes, type Playback, eyesNamed, indexOf, linkTo } from "./playback.js";
import type { Remark } from "./remarks.js";

export interface Position {
  index: number;
  eyes: Eyes;
}

export interface Controls {
  isPlaying: boolean;
  goTo: (index: number) => void;
  /** Does what that key does. False if it does nothing. */
  press: (key: string) => boolean;
}

/** `start` holds where the address names no place. Without either, it is `fallback`. */
export function usePosition(
  playback: Playback,
  fallback: () => number,
  start = "",
): [Position, (change: Partial<Position>) => void] {
  const named = (): Position => {
    const own = fieldsIn(location.hash);
    const fields = own.has("at") || own.has("as") ? own : fieldsIn(start);
    const at = fields.get("at") ?? fieldsIn(start).get("at") ?? "";
    return {
      index: indexOf(playback, at) ?? fallback(),
      eyes: eyesNamed(fields.get("as") ?? "all"),
    };
  };
  const [position, setPosition] = useState(named);
  useLayoutEffect(() => {
    const follow = () => setPosition(named());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [playback]);
  useEffect(() => {
    const address = location.href;
    // Browsers refuse to rewrite the address as often as a held key repeats.
    const timer = setTimeout(() => {
      try {
        if (location.href === address)
          history.replaceState(null, "", linkTo(playback, position.index, position.eyes));
      } catch {
        // A mail program's preview has no address to write to.
      }
    }, 200);
    return () => clearTimeout(timer);
  }, [position]);
  return [position, (change) => setPosition((it) => ({ ...it, ...change }))];
}

export function useControls(
  { frames, rounds, tricks }: Playback,
  remarks: Remark[],
  index: number,
  move: (change: Partial<Position>) => void,
): Controls {
  const last = frames.length - 1;
  const [isPlaying, setPlaying] = useState(false);
  const [pauseMs, setPauseMs] = useState(800);
  useEffect(() => {
    const playOn = () => {
      const next = Math.min(index + 1, last);
      move({ index: next });
      if (next === last || remarks.some((it) => it.index === next && it.tone === "finding"))
        setPlaying(false);
    };
    const timer = isPlaying ? setTimeout(playOn, pauseMs) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, index, pauseMs]);

  const goTo = (wanted: number) => {
    setPlaying(false);
    move({ index: Math.max(0, Math.min(wanted, last)) });
  };
  const after = (stops: number[]) => stops.find((it) => it > index);
  const before = (stops: number[]) => stops.findLast((it) => it < index);
  const marked = (isCostly: boolean) =>
    remarks
      .filter((it) => (it.tone === "costly") === isCostly)
      .map((it) => it.index)
      .sort((a, b) => a - b);
  const onwards = (stops: number[]) => goTo(after(stops) ?? stops[0] ?? index);
  const backwards = (stops: number[]) => goTo(before(stops) ?? stops.at(-1) ?? index);
  const keys = new Map<string, () => void>([
    ["ArrowRight", () => goTo(index + 1)],
    ["ArrowLeft", () => goTo(index - 1)],
    ["Home", () => goTo(0)],
    ["End", () => goTo(last)],
    ["t", () => goTo(after(tricks) ?? last)],
    ["T", () => goTo(before(tricks) ?? 0)],
    ["r", () => goTo(after(rounds) ?? last)],
    ["R", () => goTo(before(rounds) ?? 0)],
    ["f", () => onwards(marked(false))],
    ["F", () => backwards(marked(false))],
    ["m", () => onwards(marked(true))],
    ["M", () => backwards(marked(true))],
    ["g", () => document.querySelector<HTMLInputElement>("#number")?.select()],
    ["+", () => setPauseMs(Math.max(pauseMs / 2, 50))],
    ["-", () => setPauseMs(Math.min(pauseMs * 2, 3200))],
    [
      " ",
      () => {
        if (index === last) move({ index: 0 });
        setPlaying(!isPlaying);
      },
    ],
  ]);
  for (const key of "neoswa") keys.set(key, () => move({ eyes: eyesNamed(key) }));
  const press = (key: string) => {
    keys.get(key)?.();
    return keys.has(key);
  };
  useKeys(press);
  return { isPlaying, goTo, press };
}

function useKeys(press: (key: string) => boolean): void {
  const latest = useRef(press);
  latest.current = press;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const target = event.target instanceof Element ? event.target : document.body;
      const isTyped = target.matches("input[type=text], select");
      // After a click with the mouse, the space bar is still to play and pause.
      const pressesButton =
        event.key === " " && target.matches(":is(button, summary):focus-visible");
      if (event.ctrlKey || event.metaKey || event.altKey || isTyped || pressesButton) return;
      if (latest.current(event.key)) event.preventDefault();
    };
    const letGo = ({ detail, target }: MouseEvent) => {
      if (detail > 0 && target instanceof Element)
        target.closest<HTMLElement>("button, summary")?.blur();
    };
    const stop = new AbortController();
    addEventListener("keydown", listener, { signal: stop.signal });
    addEventListener("click", letGo, { signal: stop.signal });
    return () => stop.abort();
  }, []);
}
