import { useState } from "preact/hooks";
import { useAsync } from "../state/use-async.js";
import { messageOf, t } from "../words/index.js";
import type { Playback } from "./playback.js";
import type { Review } from "./remarks.js";
import type { Source } from "./source.js";

/** A longer match takes long to review, so that has to be asked for. */
const MOST_ROUNDS = 50;

export interface Reviewing {
  review: Review | undefined;
  /** How far it has come, until it is whole. */
  status: string;
  start?: () => void;
}

/** Looks for the costly moves, a round at a time. */
export function useReview({ review }: Source, { frames, rounds }: Playback): Reviewing {
  const [isWanted, setWanted] = useState(rounds.length <= MOST_ROUNDS);
  const { value, error, isDone } = useAsync<Review & { done: number }>(
    async (signal, show) => {
      if (typeof review !== "function" || !isWanted) return undefined;
      let found: (Review & { done: number }) | undefined;
      for (const [index, start] of rounds.entries()) {
        const { decisions, unit } = await review(frames[start]?.round ?? 0, signal);
        found = { decisions: [...(found?.decisions ?? []), ...decisions], unit, done: index + 1 };
        show(found);
      }
      return found;
    },
    [isWanted],
  );
  if (typeof review !== "function") return { review, status: review ? "" : t.replay.notReviewed };
  if (!isWanted) return { review: undefined, status: "", start: () => setWanted(true) };
  const progress = t.replay.reviewing(Math.min(value?.done ?? 0, rounds.length - 1), rounds.length);
  return { review: value, status: error ? messageOf(error) : isDone ? "" : progress };
}
