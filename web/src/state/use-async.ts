import { useEffect, useState } from "preact/hooks";

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

interface Outcome<T> {
  value?: T;
  error?: unknown;
  isDone?: boolean;
}

/**
 * Does `work` anew whenever the inputs change, and cancels the run before. It may `show` values on
 * the way. The last value stays until there is another, so that the page does not flash.
 */
export function useAsync<T>(
  work: (signal: AbortSignal, show: (value: T) => void) => Promise<T | undefined>,
  inputs: unknown[],
): Outcome<T> {
  const [outcome, setOutcome] = useState<Outcome<T>>({});
  useEffect(() => {
    const stop = new AbortController();
    const publish = (next: Outcome<T>) => {
      if (!stop.signal.aborted) setOutcome(next);
    };
    setOutcome(({ value }) => ({ value }));
    work(stop.signal, (value) => publish({ value })).then(
      (value) => publish({ value, isDone: true }),
      (error: unknown) => publish({ error, isDone: true }),
    );
    return () => stop.abort();
  }, inputs);
  return outcome;
}

/** Shows what `look` finds, again and again. While it fails, the last finding stays. */
export function usePolled<T>(
  look: (signal: AbortSignal) => Promise<T>,
  inputs: unknown[],
): T | undefined {
  return useAsync<T>(async (signal, show) => {
    while (!signal.aborted) {
      await look(signal).then(show, () => undefined);
      await sleep(3000);
    }
    return undefined;
  }, inputs).value;
}
