/** A match's address. It is all in the fragment, so no server or proxy logs an invitation or a seat. */

import { SEATS, type Seat, seatName } from "stich-client/web";

export interface MatchLink {
  matchId: string;
  seat?: Seat;
  invitation?: string;
  /** A seat from another device. */
  handover?: string;
}

export function linkTo({ matchId, seat, invitation, handover }: MatchLink): string {
  const fields = new URLSearchParams({ match: matchId });
  if (seat) fields.set("seat", seatName(seat));
  if (invitation) fields.set("invitation", invitation);
  if (handover) fields.set("handover", handover);
  return `#${fields.toString()}`;
}

export function linkToReplay(matchId: string): string {
  return `#${new URLSearchParams({ replay: matchId }).toString()}`;
}

/** Reads a whole link, its fragment, or a bare match id. A sentence's full stop is no part of it. */
export function fieldsIn(link: string): URLSearchParams {
  const fragment = link.trim().replace(/^.*#|[.,;:!?)>]+$/g, "");
  const isId = /^[a-z0-9]{26}$/i.test(fragment);
  return new URLSearchParams(isId ? { match: fragment.toLowerCase() } : fragment);
}

export function readLink(fields: URLSearchParams): MatchLink | undefined {
  const matchId = fields.get("match");
  if (!matchId) return undefined;
  return {
    matchId,
    seat: SEATS.find((it) => seatName(it) === fields.get("seat")),
    invitation: fields.get("invitation") ?? undefined,
    handover: fields.get("handover") ?? undefined,
  };
}
