import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { parseCard, publicKeyOf } from "stich-client/web";
import { hex } from "../bytes.js";
import { Face } from "../cards/face.js";
import { CopyField, Problem } from "../controls.js";
import { LanguageSwitch, useTitle } from "../shell.js";
import { fieldsIn } from "../state/links.js";
import { useSite } from "../state/site.js";
import { t } from "../words/index.js";
import { Listed } from "./listed.js";
import { NewMatch } from "./new-match.js";
import { Visits } from "./visits.js";

export function Home(): JSX.Element {
  const { memory } = useSite();
  useTitle();
  return (
    <main class="home felt">
      <header class="hero">
        <LanguageSwitch />
        <div class="spread" aria-hidden="true">
          {["9D", "JS", "QH", "KC", "AH"].map((code) => (
            <Face key={code} card={parseCard(code)} />
          ))}
        </div>
        <h1>Stich</h1>
        <p>{t.home.motto}</p>
      </header>
      <div class="stack">
        <Visits />
        <NewMatch />
      </div>
      <div class="stack">
        <JoinByLink />
        <Listed />
        <section class="paper">
          <h2>{t.home.dispute}</h2>
          <a href="#audit">{t.home.auditLink}</a>
          <details>
            <summary>{t.home.yourKey}</summary>
            <p class="quiet">{t.home.keyUse}</p>
            <CopyField label={t.home.yourKey} value={hex(publicKeyOf(memory.signingKey))} />
          </details>
        </section>
      </div>
    </main>
  );
}

function JoinByLink(): JSX.Element {
  const [text, setText] = useState("");
  const [isRefused, setRefused] = useState(false);
  const go = (event: Event) => {
    event.preventDefault();
    const fields = fieldsIn(text);
    if (fields.get("match") || fields.get("replay")) location.hash = fields.toString();
    else setRefused(true);
  };
  return (
    <form class="paper" onSubmit={go}>
      <h2>{t.home.join}</h2>
      <div class="inline">
        <label class="field">
          <span>{t.home.linkOrId}</span>
          <input type="text" required onInput={(event) => setText(event.currentTarget.value)} />
        </label>
        <button>{t.home.go}</button>
      </div>
      <Problem text={isRefused ? t.home.badLink : ""} />
    </form>
  );
}
