/** What the browser remembers of its player, and of the matches on one server. */

import {
  Honorific,
  type Seat,
  type SeatStore,
  browserStore,
  newSigningKey,
} from "stich-client/web";
import { hex, keyIn } from "../bytes.js";
import { PREFIX, keys, read, write } from "./storage.js";

/** Each is a factor on every pause and on the bots' delay. */
export const PACES = { calm: 1, brisk: 0.5, instant: 0 };

export interface Preferences {
  name: string;
  honorific: Honorific;
  pace: keyof typeof PACES;
}

export interface Invitation {
  seat?: Seat;
  token: string;
}

/** A match that was created or joined here. */
export interface Visit {
  matchId: string;
  timeMs: number;
  hostToken?: string;
  /** To pass on. */
  invitations?: { seat: Seat; token: string }[];
  /** This player's own, which is good again after standing up. */
  invitation?: Invitation;
  isOver?: boolean;
}

export class Memory {
  /** The server's address, then those under which it may have been known before. */
  constructor(private readonly servers: [string, ...string[]]) {}

  get preferences(): Preferences {
    const kept = read("preferences") as Partial<Preferences> | undefined;
    const pace = kept?.pace && kept.pace in PACES ? kept.pace : "calm";
    return { name: "", honorific: Honorific.UNSPECIFIED, ...kept, pace };
  }

  prefer(change: Partial<Preferences>): void {
    write("preferences", { ...this.preferences, ...change });
  }

  /** The player's own, for all matches. */
  get signingKey(): Uint8Array {
    const key = keyIn(String(read("key"))) ?? newSigningKey();
    write("key", hex(key));
    return key;
  }

  seat(matchId: string): SeatStore {
    return browserStore(PREFIX + this.#key("seat", matchId));
  }

  visit(matchId: string): Visit | undefined {
    return read(this.#key("match", matchId)) as Visit | undefined;
  }

  remember(visit: Omit<Visit, "timeMs">): void {
    const merged = { timeMs: Date.now(), ...this.visit(visit.matchId), ...visit };
    write(this.#key("match", visit.matchId), merged);
  }

  forget(matchId: string): void {
    write(this.#key("match", matchId), null);
  }

  /** The latest first. A seat is kept before its join is sent, so none is missing. */
  get visits(): Visit[] {
    const idsOf = (kind: string) =>
      this.servers.flatMap((server) => {
        const start = `${server}/${kind}/`;
        return keys().flatMap((it) => (it.startsWith(start) ? it.slice(start.length) : []));
      });
    for (const matchId of idsOf("seat")) if (!this.visit(matchId)) this.remember({ matchId });
    const visits = [...new Set(idsOf("match"))].flatMap((it) => this.visit(it) ?? []);
    return visits.sort((a, b) => b.timeMs - a.timeMs);
  }

  #key(kind: string, matchId: string): string {
    const under = (server: string) => `${server}/${kind}/${matchId}`;
    return under(this.servers.find((it) => read(under(it)) !== undefined) ?? this.servers[0]);
  }
}
