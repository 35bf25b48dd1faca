/** A lobby's four seats, and what a host does with them. */

import type { JSX } from "preact";
import { type Bot, SEATS, type Seat, StichError, type View } from "stich-client/web";
import { type Site, useSite } from "../state/site.js";
import type { Live } from "../state/use-match.js";
import { nameAt, plain, seatName, t } from "../words/index.js";
import type { Props } from "./player.js";

export function freeSeats({ players }: View): Seat[] {
  return SEATS.filter((seat) => !players.some((it) => it.seat === seat));
}

/** What seats a bot. A rematch has no host, and any of its players may. */
export function hostTokenOf(
  { memory }: Site,
  { latest, events, session }: Live,
): string | undefined {
  const first = events[0]?.cause;
  const isAmongEquals = first?.case === "created" && first.value.hostless && Boolean(latest.viewer);
  return isAmongEquals ? session?.token : memory.visit(latest.matchId)?.hostToken;
}

export function Seats({ live, player, bot }: Props & { bot: Bot }): JSX.Element {
  const site = useSite();
  const { client, memory } = site;
  const view = live.latest;
  const { matchId } = view;
  const [free, token] = [freeSeats(view), hostTokenOf(site, live)];
  const mayRemove = memory.visit(matchId)?.hostToken && view.rulesVersion >= 2 && free.length > 0;

  const addBot = (seat: Seat) =>
    player.task.run(`bot ${seat}`, () =>
      client.addBot(matchId, seat, { token, bot }).catch((error: unknown) => {
        const isKept = error instanceof StichError && error.reason === "NOT_ALLOWED";
        throw isKept ? new Error(t.lobby.stillKept) : error;
      }),
    );
  const remove = (seat: Seat) => {
    const joinedAt = (at: View) => at.seats[seat - 1]?.joinSequence ?? 0;
    const onYes = () =>
      player.task.run(`remove ${seat}`, async () => {
        const { invitation } = await client.removePlayer(matchId, seat, joinedAt(view), { token });
        const kept = memory.visit(matchId)?.invitations;
        memory.remember({
          matchId,
          invitations: kept?.map((it) => (it.seat === seat && invitation) || it),
        });
      });
    player.ask({
      title: `${t.lobby.removeWho(nameAt(view, seat))}?`,
      text: t.lobby.removeText,
      yes: t.lobby.remove,
      onYes,
      isOpen: ({ latest }) => joinedAt(latest) === joinedAt(view) && freeSeats(latest).length > 0,
    });
  };

  const row = (seat: Seat) => {
    const isFree = free.includes(seat);
    const reserved = view.settings?.reservations.find((it) => it.seat === seat);
    const vacancy = reserved ? t.lobby.keptFor(plain(reserved.name)) : t.lobby.free;
    return (
      <li key={seat} class={isFree ? "free" : ""}>
        <small>{seatName(seat)}</small>
        <b>
          {isFree ? vacancy : nameAt(view, seat)}
          {seat === view.viewer && ` (${t.lobby.you})`}
        </b>
        {isFree && token && (
          <button
            key="add"
            onClick={() => addBot(seat)}
            aria-label={t.lobby.addBotAs(seatName(seat))}
          >
            {t.lobby.addBot}
          </button>
        )}
        {!isFree && mayRemove && seat !== view.viewer && (
          <button
            key="remove"
            onClick={() => remove(seat)}
            aria-label={t.lobby.removeWho(nameAt(view, seat))}
          >
            {t.lobby.remove}
          </button>
        )}
      </li>
    );
  };
  return <ul class="seats">{SEATS.map(row)}</ul>;
}
