/** A match's address. It is all in the fragment, so no server or proxy logs an invitation. */

import { SEATS, type Seat, seatName } from "stich-client/web";

export interface MatchLink {
  matchId: string;
  seat?: Seat;
  invitation?: string;
}

export function linkTo({ matchId, seat, invitation }: MatchLink): string {
  const fields = new URLSearchParams({ match: matchId });
  if (seat) fields.set("seat", seatName(seat));
  if (invitation) fields.set("invitation", invitation);
  return `#${fields.toString()}`;
}

/** Reads a whole link, its fragment, or a bare match id. */
export function readLink(text: string): MatchLink | undefined {
  const fragment = text.trim().replace(/^.*#/, "");
  if (/^[a-z0-9]{26}$/i.test(fragment)) return { matchId: fragment.toLowerCase() };
  const fields = new URLSearchParams(fragment);
  const matchId = fields.get("match");
  if (!matchId) return undefined;
  const seat = SEATS.find((it) => seatName(it) === fields.get("seat"));
  return { matchId, seat, invitation: fields.get("invitation") ?? undefined };
}
