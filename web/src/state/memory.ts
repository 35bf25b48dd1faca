/** What the page keeps in `localStorage`. The number in each key is the format's version. */

import { Honorific, type Seat, type SeatStore, browserStore } from "stich-client/web";

/** Each is a factor on every pause and on the bots' delay. */
export const PACES = { calm: 1, brisk: 0.5, instant: 0 };

export interface Preferences {
  name: string;
  honorific: Honorific;
  pace: keyof typeof PACES;
}

/** A match that was created or joined here. */
export interface Visit {
  matchId: string;
  game: string;
  timeMs: number;
  hostToken?: string;
  invitations?: { seat: Seat; token: string }[];
}

const PREFIX = "stich-table/1/";

export class Memory {
  readonly #prefix: string;

  constructor(server: string) {
    this.#prefix = `${PREFIX}${server}/`;
  }

  get preferences(): Preferences {
    const kept = read(`${PREFIX}preferences`) as Partial<Preferences> | undefined;
    const pace = kept?.pace && kept.pace in PACES ? kept.pace : "calm";
    return { name: "", honorific: Honorific.UNSPECIFIED, ...kept, pace };
  }

  prefer(change: Partial<Preferences>): void {
    write(`${PREFIX}preferences`, { ...this.preferences, ...change });
  }

  seat(matchId: string): SeatStore {
    return browserStore(`${this.#prefix}seat/${matchId}`);
  }

  visit(matchId: string): Visit | undefined {
    return read(`${this.#prefix}match/${matchId}`) as Visit | undefined;
  }

  remember(visit: Omit<Visit, "timeMs">): void {
    const merged = { timeMs: Date.now(), ...this.visit(visit.matchId), ...visit };
    write(`${this.#prefix}match/${visit.matchId}`, merged);
  }

  /** The latest first. */
  get visits(): Visit[] {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(`${this.#prefix}match/`))
      .flatMap((key) => (read(key) as Visit | undefined) ?? [])
      .sort((a, b) => b.timeMs - a.timeMs);
  }
}

function read(key: string): unknown {
  const text = localStorage.getItem(key);
  try {
    return text === null ? undefined : (JSON.parse(text) ?? undefined);
  } catch {
    return undefined;
  }
}

function write(key: string, value: object): void {
  localStorage.setItem(key, JSON.stringify(value));
}
