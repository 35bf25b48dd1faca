import { durationFromMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { BotChoice, Choice, NameFields, PaceChoice, Problem } from "../controls.js";
import { PACES } from "../state/memory.js";
import { openTable } from "../state/opening.js";
import { type Site, useSite } from "../state/site.js";
import { useTask } from "../state/use-task.js";

const BOT_DELAY_MS = 850;
/** A phone stops the page while its owner is in another app, sending out the invitations. */
const CUT_LIMIT_MS = 10 * 60_000;

const GAMES = [
  [
    "Bauernheinrich",
    "One quick deal. Beat the top card or take the trick, and get rid of your hand.",
  ],
  ["Hardenberg", "Four rounds of dodging tricks, then a solitaire. The loser gets the title."],
] as const;

const HOUSE_RULES = {
  threshold: "End once a total is below −1000",
  clubsPerCard: "Every club costs 20, not every trick with one",
  clubJackExempt: "The jack of clubs costs nothing",
  refuseFalsePass: "False passes are refused",
};

export function NewMatch(): JSX.Element {
  const site = useSite();
  const task = useTask();
  const [game, setGame] = useState<string>(GAMES[0][0]);
  const isHardenberg = game === "Hardenberg";
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement, event.submitter);
    task.run(() => create(site, form));
  };
  return (
    <form class="paper" onSubmit={submit}>
      <h2>Open a table</h2>
      <fieldset class="games">
        <legend class="unseen">Game</legend>
        {GAMES.map(([name, summary]) => (
          <label key={name}>
            <input
              type="radio"
              name="game"
              value={name}
              checked={game === name}
              onChange={() => setGame(name)}
            />
            <b>{name}</b>
            <small>{summary}</small>
          </label>
        ))}
      </fieldset>
      <NameFields hasTitle={isHardenberg} />
      <details>
        <summary>Clock, bots and house rules</summary>
        <div class="fields">
          <Choice
            label="Clock"
            name="clock"
            options={[
              [0, "None"],
              [15, "15 seconds a move"],
              [30, "30 seconds a move"],
              [120, "2 minutes a move"],
            ]}
          />
          <Choice
            label="Who may join"
            name="access"
            options={[
              ["link", "Anyone with the link"],
              ["invited", "One invitation a seat"],
              ["public", "Anyone: list it"],
            ]}
          />
          <BotChoice />
          <PaceChoice />
          {isHardenberg && (
            <Choice
              label="Length"
              name="games"
              options={[
                [1, "One game of five rounds"],
                [2, "Two games"],
                [4, "Four games"],
                [0, "Until someone asks"],
              ]}
            />
          )}
        </div>
        {isHardenberg &&
          Object.entries(HOUSE_RULES).map(([name, text]) => (
            <label key={name} class="tick">
              <input type="checkbox" name={name} /> {text}
            </label>
          ))}
      </details>
      <div class="buttons">
        <button class="primary" name="opponents" value="bots" aria-disabled={task.isBusy}>
          Play against bots
        </button>
        <button name="opponents" value="friends" aria-disabled={task.isBusy}>
          Invite friends
        </button>
      </div>
      <Problem text={task.problem} />
    </form>
  );
}

function create(site: Site, form: FormData): Promise<void> {
  const number = (name: string) => Number(form.get(name));
  const hardenberg = {
    maxGames: number("games"),
    threshold: form.has("threshold") ? 1000 : 0,
    clubsPerCard: form.has("clubsPerCard"),
    clubJackExempt: form.has("clubJackExempt"),
    refuseFalsePass: form.has("refuseFalsePass"),
  };
  const settings = {
    game:
      form.get("game") === "Hardenberg"
        ? { case: "hardenberg" as const, value: hardenberg }
        : { case: "bauernheinrich" as const, value: {} },
    listed: form.get("access") === "public",
    inviteOnly: form.get("access") === "invited",
    turnLimit: number("clock") ? durationFromMs(number("clock") * 1000) : undefined,
    botDelay: durationFromMs(BOT_DELAY_MS * PACES[site.memory.preferences.pace]),
    cutLimit: durationFromMs(CUT_LIMIT_MS),
  };
  const length = form.get("opponents") === "bots" ? 3 : 0;
  return openTable(site, settings, {
    bots: Array.from({ length }, () => ({ bot: number("bot") })),
  });
}
