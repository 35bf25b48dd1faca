/** A match as a row of frames, and the links that name one of them. */

import { type AuditMatchResponse, type Frame, Seat } from "stich-client/web";
import { fieldsIn } from "../state/links.js";
import { seatName } from "../words/index.js";
import type { Source } from "./source.js";

/** Whose cards are shown. */
export type Eyes = Seat | "all" | "none";

export interface Playback {
  audit: AuditMatchResponse;
  frames: Frame[];
  /** Each frame's step. A step that ends a round and deals the next has two frames. */
  sequences: number[];
  /** The seat that has acted in each frame, if any. */
  actors: Seat[];
  /** The frames in which a round is dealt, and those in which a trick is finished. */
  rounds: number[];
  tricks: number[];
}

export async function load(
  source: Source,
  signal: AbortSignal,
  onProgress: (steps: number) => void,
): Promise<Playback> {
  const audit = await source.verdict(signal);
  const playback: Playback = {
    audit,
    frames: [],
    sequences: [],
    actors: [],
    rounds: [],
    tricks: [],
  };
  for await (const { sequence, frames, seat } of source.steps(signal)) {
    for (const frame of frames) {
      if (frame.startsRound) playback.rounds.push(playback.frames.length);
      if (frame.endsTrick) playback.tricks.push(playback.frames.length);
      playback.frames.push(frame);
      playback.sequences.push(sequence);
      playback.actors.push(frame === frames[0] ? seat : Seat.UNSPECIFIED);
    }
    if (sequence % 500 === 0) onProgress(sequence);
  }
  return playback;
}

/** `57`, or `57.2` for the second frame of that step. */
export function idOf({ sequences }: Playback, index: number): string {
  return `${sequences[index] ?? 1}${sequences[index] === sequences[index - 1] ? ".2" : ""}`;
}

/** The frame with that id or, failing that, the nearest before it. */
export function indexOf({ sequences }: Playback, id: string): number | undefined {
  const [, number, second] = /^\s*(\d+)([.,]2)?/.exec(id) ?? [];
  if (!number) return undefined;
  const last = Math.max(
    sequences.findLastIndex((it) => it <= Number(number)),
    0,
  );
  return !second && sequences[last - 1] === Number(number) ? last - 1 : last;
}

const EYES: [Eyes, string[]][] = [
  ["all", ["a", "all", "alle"]],
  [Seat.NORTH, ["n", "north", "nord"]],
  [Seat.EAST, ["e", "east", "o", "ost"]],
  [Seat.SOUTH, ["s", "south", "süd", "sued"]],
  [Seat.WEST, ["w", "west"]],
];

/** By its first word. What is not understood opens no hand. */
export function eyesNamed(text: string): Eyes {
  const word = /\p{L}+/u.exec(text.toLowerCase())?.[0] ?? "";
  return EYES.find(([, words]) => words.includes(word))?.[0] ?? "none";
}

/** The address that the page has, at that frame and with those eyes. */
export function linkTo(playback: Playback, index: number, eyes: Eyes): string {
  const fields = fieldsIn(location.hash);
  fields.set("at", idOf(playback, index));
  if (eyes === "all") fields.delete("as");
  else fields.set("as", eyes === "none" ? eyes : "NESW".charAt(eyes - 1));
  return `#${fields.toString()}`;
}

export function nameIn(frame: Frame | undefined, seat: Seat): string {
  return frame?.seats[seat - 1]?.name || seatName(seat);
}
