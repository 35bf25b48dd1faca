/** How a check fails. */

/** Something that no honest server does. */
export class Finding extends Error {}

export function ensure(condition: unknown, finding: string): asserts condition {
  if (!condition) throw new Finding(finding);
}
