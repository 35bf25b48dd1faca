/** A table before its first deal. */

import { durationMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Bot, type View } from "stich-client/web";
import { Problem } from "../controls.js";
import { BotChoice } from "../fields.js";
import { HOUSE_RULES } from "../home/new-match.js";
import type { MatchLink } from "../state/links.js";
import { useSite } from "../state/site.js";
import { list, nameAt, plain, seatName, t } from "../words/index.js";
import { Clock } from "./clock.js";
import { Joining } from "./joining.js";
import { textOf } from "./notices.js";
import type { Props } from "./player.js";
import { Seats, freeSeats, hostTokenOf } from "./seats.js";
import { OnlyHere, OtherDevice, Share } from "./share.js";

interface LobbyProps extends Props {
  link: MatchLink;
  onSeated: () => void;
}

export function Lobby({ live, link, player, onSeated }: LobbyProps): JSX.Element {
  const site = useSite();
  const { client, memory } = site;
  const [bot, setBot] = useState(Bot.HEURISTIC);
  const view = live.latest;
  const { matchId, settings } = view;
  const { hostToken: token, invitations = [] } = memory.visit(matchId) ?? {};
  const free = freeSeats(view);
  const hasOpenSeat =
    !settings?.inviteOnly &&
    free.some((it) => !settings?.reservations.some(({ seat }) => seat === it));
  const close = () =>
    player.ask({
      title: `${t.lobby.closeTable}?`,
      text: t.lobby.closeText,
      yes: t.lobby.closeIt,
      onYes: () => player.task.run("close", () => client.abortMatch(matchId, { token })),
      isOpen: ({ latest }) => latest.round === 0,
    });

  return (
    <main class="lobby felt">
      <section class="paper">
        <h2>
          {free.length > 0
            ? (view.guide?.prompt ?? t.home.seatsFree(free.length))
            : t.lobby.cutting}
        </h2>
        {view.cutsDue.length > 0 && (
          <p class="warning">
            <b>{t.lobby.cutsDue(list(view.cutsDue.map((seat) => nameAt(view, seat))))}</b>{" "}
            {t.lobby.cutHint} <Clock view={view} skewMs={live.skewMs} />
          </p>
        )}
        {!player.isSeated && (
          <Joining live={live} link={link} player={player} onSeated={onSeated} />
        )}
        <Problem text={player.task.problem} />
        <Seats live={live} player={player} bot={bot} />
        <p class="quiet" role="log">
          {view.sequence > 1 && textOf(live.told[view.sequence - 1])}
        </p>
        <p class="quiet">{terms(view)}</p>
        {(player.isSeated || token) && (
          <>
            {invitations
              .filter(({ seat }) => free.includes(seat))
              .map(({ seat, token: invitation }) => (
                <Share
                  key={seat}
                  label={t.lobby.invitationFor(seatName(seat))}
                  link={{ matchId, seat, invitation }}
                />
              ))}
            <Share
              label={hasOpenSeat ? t.lobby.invitationLink : t.lobby.watchLink}
              link={{ matchId }}
            />
            <OnlyHere />
            <div class="inline">
              {hostTokenOf(site, live) && free.length > 0 && <BotChoice onChange={setBot} />}
              {player.isSeated && free.length > 0 && (
                <button onClick={player.leave}>{t.lobby.standUp}</button>
              )}
              {token && <button onClick={close}>{t.lobby.closeTable}</button>}
              {player.isSeated && <OtherDevice matchId={matchId} />}
            </div>
          </>
        )}
      </section>
    </main>
  );
}

/** What a player agrees to by sitting down. */
function terms({ settings, titleHolders, openDealCount }: View): string {
  const rules = settings?.game.case === "hardenberg" ? settings.game.value : undefined;
  const limit = settings?.turnLimit;
  return [
    rules && t.home.games(rules.maxGames),
    rules?.threshold && t.home.threshold(rules.threshold),
    ...HOUSE_RULES.map((it) => rules?.[it] && t.home[it]),
    limit ? t.home.secondsAMove(durationMs(limit) / 1000) : t.home.noClock,
    openDealCount > 0 && t.lobby.openDeals(openDealCount),
    ...titleHolders.map((it) => t.lobby.comesAs(plain(it.name), t.titles[it.honorific] ?? "")),
  ]
    .filter(Boolean)
    .join(" · ");
}
