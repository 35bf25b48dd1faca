/** A seat as text for a link, which takes it to another device. */

import type { SeatStore } from "stich-client/web";
import { pack, unpack } from "../bytes.js";
import { t } from "../words/index.js";
import type { Site } from "./site.js";

/** As in the seat file that all clients share. */
interface SeatFile {
  request?: { matchId?: string; requestId?: string };
}

/** One receipt goes along. With more, the QR code would be too fine to scan. */
export async function handOver(store: SeatStore): Promise<string> {
  const seat = JSON.parse((await store.load()) ?? "{}") as SeatFile;
  return pack(JSON.stringify({ ...seat, receipts: undefined, checked_up_to: undefined }));
}

/** Keeps what this browser has already, if that is the same seat. */
export async function takeOver({ memory }: Site, matchId: string, packed: string): Promise<void> {
  const text = await unpack(packed).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => Promise.reject(new Error(t.table.brokenSeatLink)),
  );
  const requestOf = (json: string) => (JSON.parse(json) as SeatFile).request;
  const [store, request] = [memory.seat(matchId), requestOf(text)];
  if (request?.matchId !== matchId) throw new Error(t.table.brokenSeatLink);
  const kept = await store.load();
  if (!kept) await store.save(text);
  else if (requestOf(kept)?.requestId !== request.requestId) throw new Error(t.table.otherSeatHere);
}
