import { useRef, useState } from "preact/hooks";
import { messageOf } from "../words.js";

export interface Task {
  /** Does nothing while an earlier one runs, so a double click acts once. */
  run: (work: () => Promise<unknown>) => void;
  isBusy: boolean;
  /** Why the last one failed. */
  problem: string;
  dismiss: () => void;
}

export function useTask(): Task {
  const isRunning = useRef(false);
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const attempt = async (work: () => Promise<unknown>) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    setProblem("");
    try {
      await work();
    } catch (error) {
      setProblem(messageOf(error));
    }
    isRunning.current = false;
    setBusy(false);
  };
  return { run: (work) => void attempt(work), isBusy, problem, dismiss: () => setProblem("") };
}
