import { selfAndAncestors } from "./paths.ts";

/** What may be done with a path. */
export type Access = "write" | "read" | "none";

/** Access by real path. A rule holds for everything below it that has no nearer rule. */
export type Rules = Map<string, Access>;

/** The access that the nearest rule gives, if any rule holds. */
export function accessAt(rules: Rules, real: string): Access | undefined {
  const nearest = selfAndAncestors(real).find((path) => rules.has(path));
  return nearest === undefined ? undefined : rules.get(nearest);
}
