/** Creating a match and sitting down at it. */

import {
  type Client,
  type CreateOptions,
  type Session,
  StichError,
  Unreachable,
} from "stich-client/web";
import { t } from "../words/index.js";
import { linkTo } from "./links.js";
import type { Invitation } from "./memory.js";
import type { Site } from "./site.js";

/**
 * Joins under the name and the title in that form. Without an answer the seat may have been taken,
 * so that is no failure: the match's page sends the same join again.
 */
export async function sitDown(
  { client, memory }: Site,
  matchId: string,
  form: FormData,
  invitation?: Invitation,
): Promise<void> {
  const name = (form.get("name") as string).trim();
  const honorific = Number(form.get("honorific") ?? memory.preferences.honorific);
  const [seat, token] = [invitation?.seat, invitation?.token ?? memory.visit(matchId)?.hostToken];
  const own = { signingKey: memory.signingKey, store: memory.seat(matchId) };
  await client.join(matchId, { name, honorific, seat, token, ...own }).catch((error: unknown) => {
    if (!(error instanceof Unreachable)) throw error;
  });
  memory.prefer({ name, honorific });
  memory.remember({ matchId, invitation });
}

export async function openTable(
  site: Site,
  settings: Parameters<Client["createMatch"]>[0],
  options: CreateOptions,
  form: FormData,
): Promise<void> {
  const { client, memory } = site;
  const { matchId, hostToken, invitations } = await client.createMatch(settings, options);
  memory.remember({ matchId, hostToken, invitations });
  try {
    await sitDown(site, matchId, form);
  } catch (error) {
    // Only a join tells whether the name will do.
    memory.forget(matchId);
    await client.abortMatch(matchId, { token: hostToken }).catch(() => undefined);
    throw error;
  }
  location.hash = linkTo({ matchId });
}

export async function rematch({ client, memory }: Site, session: Session): Promise<void> {
  const { matchId, invitation, invitations } = await client
    .openRematch(session.matchId, { token: session.token })
    .catch((error: unknown) => {
      const isForbidden = error instanceof StichError && error.reason === "NOT_ALLOWED";
      throw isForbidden ? new Error(t.table.rematchByOperator) : error;
    });
  memory.remember({ matchId, invitation, invitations });
  await session.rematch({ store: memory.seat(matchId) }).catch((error: unknown) => {
    // It has gone on without this player, or on another device. Its page says so.
    if (!(error instanceof StichError)) throw error;
  });
  location.hash = linkTo({ matchId });
}
