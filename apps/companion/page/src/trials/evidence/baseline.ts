import type { Against } from "@metier/sdk";

/** What the baseline is, in a few words. */
export function baselineName(against: Against): string {
  switch (against.kind) {
    case "version":
      return `version ${against.version}`;
    case "ref":
      return `as at ${against.ref}`;
    case "shadowed":
      return "the skill that it shadows";
    case "absence":
      return "without the skill";
  }
}
