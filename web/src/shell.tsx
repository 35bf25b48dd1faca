/** What the served page, a replay's file and the offline auditor have around them. */

import { type ComponentChildren, type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Suit } from "stich-client/web";
import { SuitSign } from "./cards/suits.js";
import { chooseLanguage, language, t } from "./words/index.js";

let redraw: () => void;

export function mount(App: () => JSX.Element): void {
  const root = document.getElementById("app") ?? document.body;
  root.replaceChildren();
  redraw = () => {
    document.documentElement.lang = language;
    render(<App />, root);
  };
  redraw();
}

export function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    // The address may have changed since the first render.
    setHash(location.hash);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return hash;
}

export function useTitle(...parts: (string | false | undefined)[]): void {
  const title = [...parts, "Stich"].filter(Boolean).join(" · ");
  useEffect(() => {
    document.title = title;
  }, [title]);
}

export function LanguageSwitch(): JSX.Element {
  const [other, name] =
    language === "en" ? (["de", "Deutsch"] as const) : (["en", "English"] as const);
  const choose = () => {
    chooseLanguage(other);
    redraw();
  };
  return (
    <button class="slim language" lang={other} title={name} onClick={choose}>
      {other.toUpperCase()}
    </button>
  );
}

interface BarProps {
  /** A file has no tables to go back to. */
  isFile?: boolean;
  children?: ComponentChildren;
}

export function Bar({ isFile, children }: BarProps): JSX.Element {
  return (
    <header class="bar">
      <a class="brand" href={isFile ? undefined : "#"} title={isFile ? undefined : t.allTables}>
        <span aria-hidden="true">
          <SuitSign suit={Suit.CLUBS} />
        </span>
        <span class="word">Stich</span>
      </a>
      {children}
      <LanguageSwitch />
    </header>
  );
}

/** A page that has only something to say. */
export function Message({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <main class="lobby felt">
      <section class="paper" aria-live="polite">
        {children}
      </section>
    </main>
  );
}
