/** Taking a seat, or taking it again. */

import { randomBytes } from "@noble/hashes/utils.js";
import type { JoinOptions, WatchOptions } from "./client.js";
import { equalBytes, newRequestId, newSigningKey } from "./crypto.js";
import { Contradiction, SeatStoreError, StichError } from "./errors.js";
import { Seat } from "./gen/stich/v1/cards_pb.js";
import { Honorific } from "./gen/stich/v1/match_pb.js";
import { joinRequest } from "./identity.js";
import { RULES_VERSION } from "./log.js";
import type { Link } from "./retry.js";
import { type Saved, type SeatStore, load, save } from "./saved.js";
import { SEATS, seatName } from "./text.js";

/** The answers to a join which prove that no earlier copy of it got through. */
const REFUSED_JOINS: string[] = [
  "MALFORMED",
  "TOKEN_MISSING",
  "TOKEN_INVALID",
  "NOT_ALLOWED",
  "MATCH_NOT_FOUND",
  "MATCH_DELETED",
  "MATCH_OVER",
  "SEAT_TAKEN",
  "ALREADY_SEATED",
  "VERSION_UNKNOWN",
];

export async function takeSeat(
  link: Link,
  store: SeatStore,
  matchId: string,
  options: JoinOptions,
): Promise<Saved> {
  // Only an invitation leads to a reserved name.
  const name = options.name ?? (options.token ? "" : undefined);
  if (typeof name !== "string") throw new TypeError("A player needs a name.");
  const saved: Saved = {
    matchId,
    requestId: newRequestId(),
    name,
    honorific: options.honorific ?? Honorific.UNSPECIFIED,
    seat: options.seat ?? Seat.UNSPECIFIED,
    joinToken: options.token ?? "",
    entropy: randomBytes(32),
    secretKey: options.signingKey ?? newSigningKey(),
    seatToken: undefined,
    serverKey: options.serverKey,
    receipts: [],
    checkedUpTo: 0,
  };
  await save(store, saved);
  return sitDown(link, store, saved, options.signal);
}

/** `undefined` if the store is empty. */
export async function resumeSeat(
  link: Link,
  store: SeatStore,
  matchId: string,
  options: WatchOptions,
): Promise<Saved | undefined> {
  if (typeof matchId !== "string" || !matchId) throw new TypeError("The match id is missing.");
  const saved = await load(store, matchId);
  if (!saved) return undefined;
  saved.serverKey ??= options.serverKey;
  if (saved.serverKey && !equalBytes(saved.serverKey, options.serverKey ?? saved.serverKey)) {
    throw new SeatStoreError(`${store.name} holds a seat under another server key.`);
  }
  if (saved.seatToken) return saved;
  saved.joinToken = options.token ?? saved.joinToken;
  return sitDown(link, store, saved, options.signal);
}

async function sitDown(
  link: Link,
  store: SeatStore,
  saved: Saved,
  signal?: AbortSignal,
): Promise<Saved> {
  const { matchId, seat, joinToken: token, serverKey } = saved;
  const request = { ...joinRequest(saved), rulesVersion: RULES_VERSION };
  const reply = await link
    .call({ token, signal }, (call) => link.rpc.joinMatch(request, call))
    .catch(async (error: unknown) => {
      // After a plain no there is no seat to keep, and the store is free for another try.
      if (error instanceof StichError && tookNoSeat(error, saved)) await store.remove();
      throw error;
    });
  if (!SEATS.includes(reply.seat) || (seat !== Seat.UNSPECIFIED && reply.seat !== seat)) {
    const evidence = { matchId, serverKey, receipts: [], encodedEvent: undefined };
    throw new Contradiction(`it answers a join with ${seatName(reply.seat)}'s seat`, evidence);
  }
  const seated = { ...saved, seat: reply.seat, seatToken: reply.seatToken };
  await save(store, seated);
  return seated;
}

/** Another client may have sent the same request with an invitation, which it does not store. */
function tookNoSeat({ reason }: StichError, { joinToken, name }: Saved): boolean {
  const lacksInvitation = reason === "TOKEN_MISSING" || (reason === "MALFORMED" && !name);
  return REFUSED_JOINS.includes(reason) && !(joinToken === undefined && lacksInvitation);
}
