/** JSON in `localStorage`, which a browser may withhold. The number is the format's version. */

export const PREFIX = "stich-table/1/";

export function read(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** A seat is not kept this way: its store fails aloud. */
export function write(key: string, value: unknown): void {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // The page then forgets this.
  }
}

export function keys(): string[] {
  try {
    const own = Object.keys(localStorage).filter((it) => it.startsWith(PREFIX));
    return own.map((it) => it.slice(PREFIX.length));
  } catch {
    return [];
  }
}
