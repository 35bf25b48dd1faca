import { durationFromMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Choice, Problem } from "../controls.js";
import { BotChoice, NameFields, PaceChoice } from "../fields.js";
import { PACES } from "../state/memory.js";
import { openTable } from "../state/opening.js";
import { type Site, useSite } from "../state/site.js";
import { useAsync } from "../state/use-async.js";
import { useTask } from "../state/use-task.js";
import { t } from "../words/index.js";

const BOT_DELAY_MS = 850;
/** A phone stops the page while its owner is in another app, sending out the invitations. */
const CUT_LIMIT_MS = 10 * 60_000;
const THRESHOLD = 1000;
export const HOUSE_RULES = ["clubsPerCard", "clubJackExempt", "refuseFalsePass"] as const;

export function NewMatch(): JSX.Element {
  const site = useSite();
  const task = useTask();
  const info = useAsync((signal) => site.patient.getServerInfo({ signal }), [site]).value;
  const [game, setGame] = useState("Bauernheinrich");
  const [opponents, setOpponents] = useState("bots");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    task.run("create", () => create(site, form));
  };
  if (info?.operatorOnly) return <p class="paper">{t.home.operatorOnly}</p>;
  return (
    <form class="paper" onSubmit={submit}>
      <h2>{t.home.open}</h2>
      <Radios
        legend={t.home.game}
        name="game"
        options={[
          ["Bauernheinrich", "Bauernheinrich", t.home.bauernheinrich],
          ["Hardenberg", "Hardenberg", t.home.hardenberg],
        ]}
        chosen={game}
        onChange={setGame}
      />
      <Radios
        legend={t.home.opponents}
        name="opponents"
        options={[
          ["bots", t.home.bots],
          ["friends", t.home.friends],
        ]}
        chosen={opponents}
        onChange={setOpponents}
      />
      <NameFields hasTitle={game === "Hardenberg"} />
      {opponents === "friends" && (
        <Choice
          label={t.home.access}
          name="access"
          options={[
            ["link", t.home.byLink],
            ["invited", t.home.byInvitation],
            ["public", t.home.byList],
          ]}
        />
      )}
      <More isHardenberg={game === "Hardenberg"} hasBots={opponents === "bots"} />
      <button class="primary" aria-disabled={task.isBusy("create")}>
        {opponents === "bots" ? t.home.playBots : t.home.invite}
      </button>
      <Problem text={task.problem} />
    </form>
  );
}

interface RadiosProps {
  legend: string;
  name: string;
  options: [value: string, label: string, hint?: string][];
  chosen: string;
  onChange: (value: string) => void;
}

function Radios({ legend, name, options, chosen, onChange }: RadiosProps): JSX.Element {
  return (
    <fieldset class={`radios ${name}`}>
      <legend class="unseen">{legend}</legend>
      {options.map(([value, label, hint]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            value={value}
            checked={chosen === value}
            onChange={() => onChange(value)}
          />
          <b>{label}</b>
          {hint && <small>{hint}</small>}
        </label>
      ))}
    </fieldset>
  );
}

function More({ isHardenberg, hasBots }: { isHardenberg: boolean; hasBots: boolean }): JSX.Element {
  const tick = (name: string, text: string) => (
    <label key={name} class="tick">
      <input type="checkbox" name={name} /> {text}
    </label>
  );
  return (
    <details>
      <summary>{t.home.more}</summary>
      <div class="fields">
        <Choice
          label={t.home.clock}
          name="clock"
          options={[0, 15, 30, 120].map((it) => [
            it,
            it ? t.home.secondsAMove(it) : t.home.noClock,
          ])}
        />
        <PaceChoice />
        {hasBots && <BotChoice />}
        {isHardenberg && (
          <Choice
            label={t.home.length}
            name="games"
            options={[1, 2, 4, 0].map((it) => [it, t.home.games(it)])}
          />
        )}
      </div>
      {isHardenberg && tick("threshold", t.home.threshold(THRESHOLD))}
      {isHardenberg && HOUSE_RULES.map((it) => tick(it, t.home[it]))}
      {tick("olderPrograms", t.home.olderPrograms)}
    </details>
  );
}

function create(site: Site, form: FormData): Promise<void> {
  const number = (name: string) => Number(form.get(name));
  const hardenberg = {
    maxGames: number("games"),
    threshold: form.has("threshold") ? THRESHOLD : 0,
    ...Object.fromEntries(HOUSE_RULES.map((it) => [it, form.has(it)])),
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
  const bots = Array.from({ length }, () => ({ bot: number("bot") }));
  return openTable(site, settings, { bots, rulesVersion: form.has("olderPrograms") ? 1 : 2 }, form);
}
