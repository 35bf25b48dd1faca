import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { View } from "stich-client/web";
import { t } from "../words/index.js";

/** The time left for the move, or for the cuts. */
export function Clock({ view, skewMs }: { view: View; skewMs: number }): JSX.Element | null {
  const [, tick] = useState(0);
  const deadlineMs = view.turnDeadline && timestampMs(view.turnDeadline);
  useEffect(() => {
    const timer = deadlineMs ? setInterval(() => tick(Date.now()), 250) : undefined;
    return () => clearInterval(timer);
  }, [deadlineMs]);
  if (!deadlineMs) return null;
  const left = Math.max(0, Math.ceil((deadlineMs - Date.now() - skewMs) / 1000));
  const text =
    left >= 7200
      ? `${Math.floor(left / 3600)} h`
      : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return (
    <span class={`chip clock ${left <= 5 ? "urgent" : ""}`} role="timer">
      <span class="unseen">{t.table.timeLeft}: </span>
      {text}
    </span>
  );
}
