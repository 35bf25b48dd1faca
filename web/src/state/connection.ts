/** Whether the server answers, as told by every request that the page makes. */

import { useEffect, useState } from "preact/hooks";

const PATIENCE_MS = 4000;
const changes = new EventTarget();
let isDown = false;

function report(isNowDown: boolean): void {
  if (isDown === isNowDown) return;
  isDown = isNowDown;
  changes.dispatchEvent(new Event("change"));
}

export const watchedFetch: typeof fetch = async (url, options) => {
  // An audit or a review may take its time.
  const isWork = typeof url === "string" && url.includes("ReplayService");
  const timer = isWork ? undefined : setTimeout(() => report(true), PATIENCE_MS);
  try {
    const reply = await fetch(url, options);
    report(reply.status >= 502);
    return reply;
  } catch (error) {
    if (!options?.signal?.aborted) report(true);
    throw error;
  } finally {
    clearTimeout(timer);
  }
};

export function useIsDown(): boolean {
  const [shown, setShown] = useState(isDown);
  useEffect(() => {
    const follow = () => setShown(isDown);
    changes.addEventListener("change", follow);
    follow();
    return () => changes.removeEventListener("change", follow);
  }, []);
  return shown;
}
