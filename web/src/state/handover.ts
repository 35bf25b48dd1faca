/** A seat as text for a link, which takes it to another device. */

import { type SeatStore, Unreachable } from "stich-client/web";
import { pack, unpack } from "../bytes.js";
import { t } from "../words/index.js";
import type { Site } from "./site.js";

/** As in the seat file that all clients share. */
interface SeatFile {
  request?: { requestId?: string };
}

/** One receipt goes along. With more, the QR code would be too fine to scan. */
export async function handOver(store: SeatStore): Promise<string> {
  const seat = JSON.parse((await store.load()) ?? "{}") as SeatFile;
  return pack(JSON.stringify({ ...seat, receipts: undefined, checked_up_to: undefined }));
}

/** Keeps nothing until the server and its log have borne the seat out. */
export async function takeOver(
  { client, memory }: Site,
  matchId: string,
  packed: string,
): Promise<void> {
  let text = "";
  const keep = (next = "") => Promise.resolve(void (text = next));
  const trial = { name: "The link", load: () => Promise.resolve(text), save: keep, remove: keep };
  try {
    await keep(new TextDecoder().decode(await unpack(packed)));
    const updates = (await client.resume(matchId, trial))?.updates();
    await updates?.next();
    await updates?.return();
  } catch (error) {
    throw error instanceof Unreachable ? error : new Error(t.table.brokenSeatLink);
  }
  const store = memory.seat(matchId);
  const joinOf = (json: string) => (JSON.parse(json) as SeatFile).request?.requestId;
  const kept = await store.load();
  if (text && !kept) await store.save(text);
  else if (text && kept && joinOf(kept) !== joinOf(text)) throw new Error(t.table.otherSeatHere);
}
