import { existsSync } from "node:fs";
import type { ChangeResult, FetchedSource, InstalledSkill, SkippedSkill } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { oneLine, plural } from "../terminal/text.ts";

const WORDS = {
  install: { done: "Installed", current: "Already installed" },
  update: { done: "Updated", current: "Up to date" },
  sync: { done: "Restored", current: "As pinned" },
};

const DRIFT: Record<InstalledSkill["state"], string> = {
  intact: "",
  missing: "it is not on disk",
  edited: "its files are not the pinned ones",
  outdated: "another installed version is on disk",
  unlinked: "its link in .claude/skills is missing",
  unpinned: "the lock file no longer has it",
};

const noneInstalled = (): string =>
  existsSync("skills-lock.json")
    ? "Metier has installed no skills here. To take the pins of skills-lock.json: metier skill install skills-lock.json"
    : "No skills are installed here. To add one: metier skill install <source>";

export type Action = keyof typeof WORDS;

export function renderOffers({ skills, plugins }: Pick<FetchedSource, "skills" | "plugins">): string[] {
  const own = table(
    skills.map(({ id, members, description }) => [
      members.length > 0 ? `${id} (+${plural(members.length, "member")})` : id,
      description,
    ]),
  );
  if (plugins.length === 0) return own;
  return [
    ...(own.length > 0 ? [...own, ""] : []),
    color.dim(
      "Plugins. Pick one's skills with --skill <plugin>, or one of them with --skill <plugin>:<skill>.",
    ),
    ...table(
      plugins.map(({ id, source, skills = [], problem, description }) => [
        id,
        source?.replace(/^https:\/\/(?:github\.com\/)?|\.git$/g, "") ??
          (problem ? "" : plural(skills.length, "skill")),
        problem ?? description,
      ]),
    ),
  ];
}

/** Says that taking all of a source leaves out the plugins that it only points to. */
export function renderElsewhere({ plugins }: FetchedSource): string[] {
  const { length } = plugins.filter(({ skills }) => !skills);
  return length > 0
    ? [`It also lists ${plural(length, "plugin")} from elsewhere. See them with --list, and pick by name.`]
    : [];
}

export function renderOutcome(
  action: Action,
  { skills, current, skipped }: ChangeResult & { current: string[]; skipped: SkippedSkill[] },
): string[] {
  if (skills.length + current.length + skipped.length === 0) return [noneInstalled()];
  const words = WORDS[action];
  const trials = skills.filter(({ status, removed }) => status === "trial" && !removed);
  const id = trials.length === 1 ? trials[0]?.id : "<id>";
  return [
    ...skills.map(({ id, version, status, removed }) =>
      removed
        ? `Removed ${id}, which ${action === "sync" ? "the lock file" : "its source"} no longer has.`
        : `${words.done} ${id} as version ${version}${status === "trial" ? ", a trial" : ""}.`,
    ),
    ...(current.length > 0 ? [`${words.current}: ${current.join(", ")}.`] : []),
    ...(trials.length > 0
      ? [color.dim(`To measure: metier skill verify ${id}. To keep: metier skill promote ${id}`)]
      : []),
  ];
}

export function skippedText(
  { id, message, findings = [] }: SkippedSkill,
  { withFindings }: { withFindings: boolean },
): string {
  const blocks = findings.filter(({ severity }) => withFindings && severity === "block");
  const lines = blocks.map(
    ({ file, line, excerpt, message }) => `\n  ${oneLine(`${file}:${line} ${excerpt ?? message}`)}`,
  );
  return (message.includes(`${id} `) ? message : `${id}: ${message}`) + lines.join("");
}

export function renderCheck({ drift, skills }: { drift: boolean; skills: InstalledSkill[] }): string[] {
  if (skills.length === 0) return [noneInstalled()];
  if (!drift) return [`The disk matches the lock file (${plural(skills.length, "skill")}).`];
  const drifted = skills.filter(({ state }) => state !== "intact");
  return [
    ...table(drifted.map(({ id, state }) => [id, color.yellow(state), DRIFT[state]])),
    "To restore what the lock file pins: metier skill sync",
  ];
}
