/** The player's choices, on the first page and at a table. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Bot, Honorific } from "stich-client/web";
import { Choice } from "./controls.js";
import type { Preferences } from "./state/memory.js";
import { useSite } from "./state/site.js";
import { t } from "./words/index.js";

interface NameProps {
  hasTitle: boolean;
  reserved?: string;
}

/** What `sitDown` reads. */
export function NameFields({ hasTitle, reserved }: NameProps): JSX.Element {
  const { memory } = useSite();
  const [{ name, honorific }] = useState(memory.preferences);
  const titles = [Honorific.UNSPECIFIED, Honorific.MS, Honorific.MR];
  return (
    <div class="fields">
      <label class="field">
        <span>{t.home.yourName}</span>
        <input
          key={reserved}
          name="name"
          type="text"
          required
          pattern=".*\S.*"
          maxLength={64}
          defaultValue={reserved ?? name}
          readOnly={reserved !== undefined}
        />
      </label>
      {hasTitle && (
        <Choice
          label={t.home.yourTitle}
          name="honorific"
          initial={honorific}
          options={titles.map((it) => [it, t.titles[it] ?? ""])}
        />
      )}
    </div>
  );
}

export function BotChoice({ onChange }: { onChange?: (bot: Bot) => void }): JSX.Element {
  return (
    <Choice
      label={t.home.strength}
      name="bot"
      options={[
        [Bot.HEURISTIC, t.home.sensible],
        [Bot.SEARCH, t.home.strong],
        [Bot.RANDOM, t.home.random],
      ]}
      onChange={(it) => onChange?.(Number(it))}
    />
  );
}

export function PaceChoice(): JSX.Element {
  const { memory } = useSite();
  return (
    <Choice
      label={t.home.pace}
      name="pace"
      initial={memory.preferences.pace}
      options={(["calm", "brisk", "instant"] as const).map((it) => [it, t.home[it]])}
      onChange={(pace) => memory.prefer({ pace: pace as Preferences["pace"] })}
    />
  );
}
