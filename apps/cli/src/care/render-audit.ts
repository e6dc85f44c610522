import { dirname } from "node:path";
import type { Audit, AuditedSkill, Measurement } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { clip, table } from "../terminal/table.ts";
import { oneLine, plural, shortPath, thousands } from "../terminal/text.ts";
import { renderSources } from "./render.ts";

const MOST_USED = 5;
const NAMED = 3;
const WIDEST = 120;
const PAINT = {
  keep: color.green,
  improve: color.yellow,
  disable: color.red,
  mend: color.red,
  measure: color.cyan,
};
const FINDINGS = {
  gain: "a gain",
  harm: "harm",
  "no-gain": "no gain found",
  "all-fail": "every run failing",
  "too-little": "too little evidence",
  "not-loaded": "no load in any case",
};

/** The library on one screen or, with `all`, with a row for every skill. */
export function renderAudit({ skills, catalog, sources, steps }: Audit, all = false): string[] {
  if (skills.length === 0) return ["There are no skills here. Write one with: metier skill new <name>"];
  const tokens = skills.reduce((sum, skill) => sum + skill.tokens, 0);
  const used = skills.filter((skill) => loadsOf(skill) > 0);
  const agents = sources.map(({ agent }) => agent);
  const rows = (all ? skills : used.slice(0, MOST_USED)).map((skill) => [
    skill.id,
    ...agents.map((agent) => String(skill.loads[agent])),
    PAINT[skill.advice](skill.advice),
    fit(skill.reasons[0] ?? "", all ? Infinity : 70),
  ]);
  const measured = Object.entries(FINDINGS).flatMap(([finding, words]) => {
    const { length } = skills.filter(({ evidence }) => evidence?.finding === finding);
    return length > 0 ? [`${length} with ${words}`] : [];
  });
  const advice = Object.entries(PAINT).flatMap(([word, paint]) => {
    const { length } = skills.filter((skill) => skill.advice === word);
    return length > 0 ? [`${thousands(length)} ${paint(word)}`] : [];
  });
  const disablesForOthers =
    agents.some((agent) => agent !== "metier") &&
    steps.some(({ command }) => command.startsWith("metier skill disable"));
  return [
    `${color.bold(plural(skills.length, "skill"))} cost about ${color.bold(plural(tokens, "token"))} a request if all are listed. Metier's catalog: ${thousands(catalog.tokens)}.`,
    color.dim(renderSources(sources)),
    "",
    ...(rows.length > 0
      ? [...table(rows, [all ? "skill" : "most used", ...agents, "advice", "why"]), ""]
      : []),
    ...table([
      ...(sources.length > 0
        ? [
            group("Used", used),
            group(
              "Never loaded",
              skills.filter(({ unused }) => unused),
            ),
          ]
        : []),
      group(
        "Broken",
        skills.filter((skill) => skill.advice === "mend"),
      ),
      group(
        "Doubled",
        skills.filter(({ doubled }) => doubled),
      ),
      ["Measured", thousands(skills.filter(({ evidence }) => evidence).length), measured.join(", ")],
      ["Advice", "", `${advice.join(", ")}${all ? "" : color.dim(" (--all lists them)")}`],
    ]),
    ...(steps.length > 0 ? [""] : []),
    ...steps.flatMap(({ why, command }, index) => [
      fit(`${index + 1}. ${why}`),
      `   ${color.bold(oneLine(command))}`,
    ]),
    ...(disablesForOthers ? ["", ...removalHints(skills).map(color.dim)] : []),
  ];
}

/** What `--measure` found, a line for each skill, and where it stopped. */
export function renderMeasurement(
  { skills }: Audit,
  { results, tokens, stopped }: Measurement,
  record = false,
): string[] {
  const rows = results.map((result) => {
    if ("error" in result) return [result.id, color.red(result.error.message)];
    const { evidence } = skills.find(({ path }) => path === result.path) ?? {};
    return [result.id, (result.outcome === "measured" && evidence?.summary) || (result.reasons[0] ?? "")];
  });
  const verdicts = results.flatMap((result) => ("error" in result ? [] : result));
  const drafted = verdicts.flatMap(({ draftedIn }) => draftedIn ?? []);
  const measured = verdicts.filter(({ outcome }) => outcome === "measured");
  const unrecorded = measured.filter(({ recordedIn }) => !recordedIn).map(({ id }) => id);
  const recorded = measured.length - unrecorded.length;
  return [
    ...table(rows),
    ...(drafted[0]
      ? [
          color.dim(
            `A model wrote cases for ${plural(drafted.length, "skill")}. Review them in ${shortPath(dirname(dirname(drafted[0])))}`,
          ),
        ]
      : []),
    ...(recorded > 0
      ? [`Recorded ${plural(recorded, "verdict")} in .metier/evidence. Commit that folder.`]
      : []),
    ...(record && unrecorded.length > 0
      ? [
          color.yellow(
            `Not recorded, since only a project's own skills have evidence files: ${unrecorded.join(", ")}.`,
          ),
        ]
      : []),
    ...(stopped ? [`${color.yellow(`Stopped at ${stopped.id}.`)} ${stopped.message.split("\n")[0]}`] : []),
    `Spent ${plural(tokens, "token")}.${stopped ? " The same command goes on from there." : ""}`,
    "",
  ];
}

/** `disable` is a setting of Metier's, and other agents go on listing the skill. */
function removalHints(skills: readonly AuditedSkill[]): string[] {
  const dead = skills.filter(({ advice }) => advice === "disable");
  const commands = dead.map(({ plugin }) =>
    plugin ? "claude plugin disable <name>" : "metier skill remove <id> (history keeps it)",
  );
  return [
    "That disables in Metier alone. For your other agents too:",
    ...[...new Set(commands)].map((each) => `   ${each}`),
  ];
}

function group(title: string, skills: AuditedSkill[]): string[] {
  const names = skills.slice(0, NAMED).map(({ id }) => id);
  return [
    title,
    thousands(skills.length),
    color.dim([...names, ...(skills.length > NAMED ? ["…"] : [])].join(", ")),
  ];
}

function loadsOf({ loads }: AuditedSkill): number {
  return loads.metier + loads.claude + loads.codex;
}

function fit(text: string, width = process.stdout.columns || WIDEST): string {
  return clip(oneLine(text), width);
}
