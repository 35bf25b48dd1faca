import { useEffect, useRef, useState } from "preact/hooks";
import { Unreachable } from "stich-client/web";
import { messageOf } from "../words/index.js";
import { useIsDown } from "./connection.js";

export interface Task {
  /** Does nothing while one of that name runs: a double click acts once, and nothing else is lost. */
  run: (name: string, work: () => Promise<unknown>) => void;
  isBusy: (name: string) => boolean;
  /** Why the last one failed. */
  problem: string;
  dismiss: () => void;
}

export function useTask(): Task {
  const running = useRef(new Set<string>()).current;
  const [, setCount] = useState(0);
  const [failure, setFailure] = useState<{ error: unknown }>();
  const isDown = useIsDown();
  useEffect(() => {
    if (!isDown) setFailure((it) => (it?.error instanceof Unreachable ? undefined : it));
  }, [isDown]);
  const attempt = async (name: string, work: () => Promise<unknown>) => {
    if (running.has(name)) return;
    setCount(running.add(name).size);
    setFailure(undefined);
    try {
      await work();
    } catch (error) {
      setFailure({ error });
    }
    running.delete(name);
    setCount(running.size);
  };
  return {
    run: (name, work) => void attempt(name, work),
    isBusy: (name) => running.has(name),
    problem: failure ? messageOf(failure.error) : "",
    dismiss: () => setFailure(undefined),
  };
}
