import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Bot, SEATS, type Seat, type View, seatName } from "stich-client/web";
import { BotChoice, NameFields, Problem } from "../controls.js";
import { type MatchLink, linkTo } from "../state/links.js";
import { sitDown } from "../state/opening.js";
import { isLoopback, useSite } from "../state/site.js";
import { count, list, nameAt, plain, titleFor } from "../words.js";
import { Clock } from "./clock.js";
import type { Props } from "./player.js";

interface LobbyProps extends Props {
  link: MatchLink;
  onSeated: () => void;
}

export function Lobby({ live, link, player, onSeated }: LobbyProps): JSX.Element {
  const site = useSite();
  const [bot, setBot] = useState(Bot.HEURISTIC);
  const { task } = player;
  const view = live.latest;
  const { matchId, settings } = view;
  const { hostToken: token, invitations = [] } = site.memory.visit(matchId) ?? {};
  const free = SEATS.filter((seat) => !view.players.some((it) => it.seat === seat));
  const mayJoin = !settings?.inviteOnly || Boolean(token ?? link.invitation);

  const join = (event: Event) => {
    event.preventDefault();
    task.run(async () => {
      await sitDown(site, view, link.seat, link.invitation);
      // Whoever copies the address from now on must not pass the invitation on.
      location.replace(linkTo({ matchId }));
      onSeated();
    });
  };
  const addBot = (seat: Seat) => task.run(() => site.client.addBot(matchId, seat, { token, bot }));
  const close = () =>
    player.ask({
      title: "Close the table?",
      text: "The match ends for everyone, before it has begun.",
      yes: "Close it",
      onYes: () => task.run(() => site.client.abortMatch(matchId, { token })),
    });

  return (
    <main class="lobby felt">
      <section class="paper">
        <h2>
          {free.length > 0
            ? `Waiting for ${count(free.length, "more player")}`
            : "Cutting the cards"}
        </h2>
        <p class="quiet">{terms(view)}</p>
        {free.length === 0 && (
          <p>
            Waiting for {list(view.cutsDue.map((seat) => nameAt(view, seat)))} to cut, which an open
            page does by itself. <Clock view={view} skewMs={live.skewMs} />
          </p>
        )}
        <ul class="seats">
          {SEATS.map((seat) => (
            <li key={seat} class={free.includes(seat) ? "free" : ""}>
              <small>{seatName(seat)}</small>
              <b>
                {free.includes(seat) ? "Free" : nameAt(view, seat)}
                {seat === view.viewer && " (you)"}
              </b>
              {free.includes(seat) && token && (
                <button onClick={() => addBot(seat)} aria-label={`Add a bot as ${seatName(seat)}`}>
                  Add a bot
                </button>
              )}
            </li>
          ))}
        </ul>
        {!player.isSeated && free.length > 0 && mayJoin && (
          <form onSubmit={join}>
            <NameFields hasTitle={settings?.game.case === "hardenberg"} />
            <button class="primary" aria-disabled={task.isBusy}>
              Take {link.seat ? `${seatName(link.seat)}'s seat` : "a seat"}
            </button>
          </form>
        )}
        {!player.isSeated && !mayJoin && (
          <p>Seats here are by invitation. Stay, and you will watch.</p>
        )}
        <Problem text={task.problem} />
        {(player.isSeated || token) && (
          <>
            {invitations
              .filter(({ seat }) => free.includes(seat))
              .map(({ seat, token: invitation }) => (
                <Share
                  key={seat}
                  label={`Invitation for ${seatName(seat)}`}
                  link={{ matchId, seat, invitation }}
                />
              ))}
            <Share
              label={settings?.inviteOnly ? "Link to watch" : "Invitation link"}
              link={{ matchId }}
            />
            {isLoopback(site.inviteUrl) && (
              <p class="quiet">
                Links work on this computer only, in another browser or a private window. For
                friends on your network, start the table with <code>--lan</code>.
              </p>
            )}
            <div class="inline">
              {token && free.length > 0 && <BotChoice onChange={setBot} />}
              {player.isSeated && free.length > 0 && (
                <button onClick={player.leave}>Stand up</button>
              )}
              {token && <button onClick={close}>Close the table</button>}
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
    !rules && "One deal.",
    rules &&
      (rules.maxGames
        ? `${count(rules.maxGames, "game")} of five rounds.`
        : "Games of five rounds, until someone asks for the end."),
    rules?.threshold && `It ends once a total is below −${rules.threshold}.`,
    rules?.clubsPerCard && "Every club costs 20.",
    rules?.clubJackExempt && "The jack of clubs costs nothing.",
    rules?.refuseFalsePass && "False passes are refused.",
    limit ? `${count(Number(limit.seconds) + limit.nanos / 1e9, "second")} a move.` : "No clock.",
    openDealCount > 0 && `The host chose the cards for ${count(openDealCount, "round")}.`,
    ...titleHolders.map((it) => `${plain(it.name)} comes as ${titleFor(it.honorific)}.`),
  ]
    .filter(Boolean)
    .join(" ");
}

export function Share({ label, link }: { label: string; link: MatchLink }): JSX.Element {
  const url = useSite().inviteUrl + linkTo(link);
  const field = useRef<HTMLInputElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = () => {
    field.current?.select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- plain HTTP has no navigator.clipboard
    setCopied(document.execCommand("copy"));
  };
  return (
    <div class="inline">
      <label class="field">
        <span>{label}</span>
        <input type="text" readOnly value={url} ref={field} />
      </label>
      <button onClick={copy} aria-live="polite">
        {isCopied ? "Copied" : "Copy"}
        <span class="unseen">: {label}</span>
      </button>
    </div>
  );
}
