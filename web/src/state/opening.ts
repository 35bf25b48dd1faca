/** Creating a match and sitting down at it. */

import {
  type Client,
  type CreateOptions,
  type Receipt,
  type Seat,
  StichError,
  type View,
} from "stich-client/web";
import { gameName } from "../words.js";
import { linkTo } from "./links.js";
import type { Site } from "./site.js";

/** Joins under the preferred name. */
export async function sitDown(site: Site, view: View, seat?: Seat, token?: string): Promise<void> {
  const { client, memory } = site;
  const { matchId } = view;
  const { name, honorific } = memory.preferences;
  token ??= memory.visit(matchId)?.hostToken;
  await client.join(matchId, { name, honorific, seat, token, store: memory.seat(matchId) });
  memory.remember({ matchId, game: gameName(view.settings) });
}

export async function openTable(
  site: Site,
  settings: Parameters<Client["createMatch"]>[0],
  options: CreateOptions,
  seat?: Seat,
): Promise<void> {
  const { matchId, hostToken, invitations, view } = await site.client.createMatch(
    settings,
    options,
  );
  site.memory.remember({ matchId, game: gameName(view?.settings), hostToken, invitations });
  try {
    // The host's token takes no reserved seat.
    const invitation = invitations.find((it) => it.seat === seat)?.token;
    if (view) await sitDown(site, view, seat, invitation);
  } catch (error) {
    // A shared rematch may have gone on without this player. Its page shows how it stands.
    const isLate = error instanceof StichError && error.reason !== "MALFORMED";
    if (!isLate || !options.requestId) throw error;
  }
  location.hash = linkTo({ matchId });
}

/** The same settings, bots and seat again. In Hardenberg the title comes along. */
export function rematch(site: Site, view: View, lastReceipt: Receipt): Promise<void> {
  const { settings = {}, players, viewer } = view;
  const me = players.find((it) => it.seat === viewer);
  if (me) site.memory.prefer({ name: me.name, honorific: me.honorific });
  const options = {
    bots: players.filter((it) => it.bot).map(({ seat, bot }) => ({ seat, bot })),
    previousMatchId: view.settings?.game.case === "hardenberg" ? view.matchId : undefined,
    requestId: isRematchShared(view) ? uuidFrom(lastReceipt.signature) : undefined,
  };
  return openTable(site, settings, options, viewer);
}

/**
 * Players who derive one request id from the last receipt all get the same rematch, with no link
 * to pass round. It makes a host of anyone who can watch the old match, so it is only for tables
 * where knowing the link is all the right that there is.
 */
export function isRematchShared({ settings }: View): boolean {
  return !settings?.listed && !settings?.inviteOnly;
}

function uuidFrom(bytes: Uint8Array): string {
  return hex(bytes.subarray(0, 15)).replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");
}

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
