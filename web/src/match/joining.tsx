/** For someone without a seat in a lobby: how to get one, or why there is none. */

import type { JSX } from "preact";
import { publicKeyOf } from "stich-client/web";
import { hex } from "../bytes.js";
import { NameFields } from "../fields.js";
import { type MatchLink, linkTo } from "../state/links.js";
import { sitDown } from "../state/opening.js";
import { useSite } from "../state/site.js";
import { nameAt, seatName, t } from "../words/index.js";
import type { Props } from "./player.js";
import { freeSeats } from "./seats.js";

interface JoiningProps extends Props {
  link: MatchLink;
  onSeated: () => void;
}

export function Joining({ live, link, player, onSeated }: JoiningProps): JSX.Element {
  const site = useSite();
  const view = live.latest;
  const { matchId, settings } = view;
  const visit = site.memory.visit(matchId);
  const free = freeSeats(view);
  const reservationAt = (seat: unknown) => settings?.reservations.find((it) => it.seat === seat);

  const given = link.invitation ? { seat: link.seat, token: link.invitation } : visit?.invitation;
  const usedSeat = given?.seat && !free.includes(given.seat) ? given.seat : undefined;
  const isBotThere = view.players.some((it) => it.seat === usedSeat && it.bot);
  // A rematch gives each player the invitations for its free seats.
  const spare = visit?.hostToken
    ? undefined
    : visit?.invitations?.find((it) => free.includes(it.seat));
  const invitation = usedSeat ? spare : given;
  const reservation = reservationAt(invitation?.seat);
  const reservedKey = reservation?.publicKey.length ? hex(reservation.publicKey) : undefined;
  const isForAnother =
    reservedKey !== undefined && reservedKey !== hex(publicKeyOf(site.memory.signingKey));
  const isAdmitted = !settings?.inviteOnly || visit?.hostToken !== undefined;
  const mayJoin = invitation ? !isForAnother : isAdmitted && free.some((it) => !reservationAt(it));

  const remarks = [
    live.wasRemoved && t.lobby.removed,
    usedSeat && (isBotThere ? t.lobby.botThere : t.lobby.invitationUsed(nameAt(view, usedSeat))),
    isForAnother && t.lobby.otherKey,
    !mayJoin && !isForAnother && (free.length > 0 ? t.lobby.byInvitation : t.lobby.full),
    (usedSeat ?? free.length === 0) && !live.wasRemoved && !isBotThere && t.lobby.ifYours,
  ].filter(Boolean);
  const join = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    player.task.run("join", async () => {
      await sitDown(site, matchId, form, invitation);
      // Whoever copies the address from now on must not pass the invitation on.
      location.replace(linkTo({ matchId }));
      onSeated();
    });
  };
  // The table shows this player's own join before the page has taken up the seat.
  if (player.task.isBusy("join") && !mayJoin) return <></>;
  return (
    <>
      {remarks.length > 0 && <p class="warning">{remarks.join(" ")}</p>}
      {mayJoin && free.length > 0 && (
        <form onSubmit={join}>
          <NameFields
            hasTitle={settings?.game.case === "hardenberg"}
            reserved={reservation?.name}
          />
          <button class="primary" aria-disabled={player.task.isBusy("join")}>
            {invitation?.seat ? t.lobby.takeSeatOf(seatName(invitation.seat)) : t.lobby.takeSeat}
          </button>
        </form>
      )}
    </>
  );
}
