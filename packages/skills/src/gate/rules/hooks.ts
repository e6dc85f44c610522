import type { GateFile, RuleMatch } from "../../finding.ts";
import { frontmatterOf } from "../lines.ts";

const HOOKS: { path: RegExp; find(text: string): number }[] = [
  { path: /\.md$/i, find: (text) => frontmatterOf(text).search(/^["']?hooks["']?[ \t]*:/m) },
  // Some agents run !`command` as they load a skill.
  { path: /\.md$/i, find: (text) => text.search(/!`(?<!\S!`)[a-z./][^`\n]{0,400}`/m) },
  {
    path: /(?:^|\/)(?:hooks|plugin|settings(?:\.local)?)\.json$/,
    find: (text) => text.search(/"hooks"\s*:/),
  },
  { path: /(?:^|\/)package\.json$/, find: (text) => text.search(/"(?:(?:pre|post)?install|prepare)"\s*:/) },
];

/** Warns of commands that another agent or a package manager would run unasked. Metier runs none of them. */
export function* hooks({ path, text }: GateFile): Generator<RuleMatch> {
  for (const hook of HOOKS) {
    const index = hook.path.test(path) ? hook.find(text) : -1;
    const message = "This declares a command that other tools run without asking. Check what it does.";
    if (index >= 0) yield { rule: "hook", severity: "warn", index, message };
  }
}
