import type { Command } from "@commander-js/extra-typings";
import type { SkillDetails, SkillSummary } from "@metier/sdk";
import { command, libraryCommand, withRuntime } from "../command.ts";
import { renderDiagnostic } from "../terminal/diagnostics.ts";
import { color, noteColor, printAside, printNote, report } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { ago, plural, shortPath } from "../terminal/text.ts";
import { verdictOrigin } from "../verify/figures.ts";

const DIAGNOSTICS_SHOWN = 20;

export function register(skill: Command): void {
  libraryCommand(skill, "list", "list every skill, and any problems", "metier skill list --json").action(
    (flags) =>
      withRuntime(flags, async (runtime) => {
        const list = await runtime.skills.list();
        report(flags, list, ({ skills }) =>
          table(skills.map((each) => [each.id, color.dim(marksOf(each)), each.description])),
        );
        if (flags.json) return;
        const { skills, diagnostics } = list;
        if (skills.length === 0) printNote("No skills were found. Start one with: metier skill new <name>");
        const worstFirst = diagnostics.toSorted(
          (a, b) => Number(b.severity === "error") - Number(a.severity === "error"),
        );
        for (const each of worstFirst.slice(0, DIAGNOSTICS_SHOWN))
          printAside(renderDiagnostic(each, noteColor));
        const more = diagnostics.length - DIAGNOSTICS_SHOWN;
        if (more > 0)
          printNote(`…and ${plural(more, "more problem")}. See them all with: metier skill doctor`);
      }),
  );

  libraryCommand(skill, "show", "print one skill", "metier skill show skill-authoring")
    .argument("<id>")
    .action((id, flags) =>
      withRuntime(flags, async (runtime) => report(flags, await runtime.skills.show(id), renderDetails)),
    );

  libraryCommand(
    skill,
    "new",
    "start a skill from a template",
    'metier skill new release-notes --description "Use when…"',
  )
    .argument("<name>")
    .option("--description <text>", "what it does, and when to use it")
    .option("--global", "for every project, not this one alone")
    .option("-y, --yes", "accepted for scripts; a new skill replaces nothing, so nothing is asked")
    .action((name, flags) =>
      withRuntime(flags, async (runtime) => {
        const scope = flags.global ? "user" : "project";
        const created = await runtime.skills.create(name, { description: flags.description, scope });
        report(flags, created, ({ path }) => shortPath(path));
      }),
    );

  command(
    skill,
    "validate",
    "check skills strictly against the Agent Skills standard",
    "metier skill validate .agents/skills",
  )
    .argument("<path...>", "a skill, or a folder of them")
    .action((paths, flags) =>
      withRuntime(flags, async (runtime) => {
        const skills = await runtime.skills.validate(paths);
        const invalid = skills.filter(({ valid }) => !valid).length;
        report(flags, { valid: invalid === 0, skills }, (safe) => [
          ...safe.skills.flatMap(({ diagnostics }) => diagnostics.map((each) => renderDiagnostic(each))),
          `${plural(skills.length, "skill")} checked: ${invalid ? `${invalid} not valid` : "valid"}.`,
        ]);
        if (invalid) process.exitCode = 1;
      }),
    );
}

function marksOf({ scope, status, enabled, verdict }: SkillSummary): string {
  const evidence =
    verdict &&
    `${verdict.recommendation} ${verdict.stale ? "(stale)" : ago(verdict.createdAt)}${verdictOrigin(verdict)}`;
  return [scope, status, !enabled && "disabled", evidence].filter(Boolean).join(" · ");
}

function renderDetails(skill: SkillDetails): string[] {
  const facts = {
    file: shortPath(skill.path),
    hides: skill.hides.map(({ path }) => shortPath(path)).join(", "),
    tags: skill.tags.join(", "),
    members: skill.members.join(", "),
    resources: skill.resources.join(", "),
    "allowed-tools": skill.allowedTools.length ? `${skill.allowedTools.join(", ")} (grants nothing)` : "",
    "loaded by": skill.modelInvocable ? (skill.userInvocable ? "" : "the model only") : "the user only",
  };
  return [
    `${color.bold(skill.id)}  ${color.dim(marksOf(skill))}`,
    skill.description,
    ...Object.entries(facts).flatMap(([name, value]) => (value ? `${color.dim(`${name}:`)} ${value}` : [])),
    ...skill.diagnostics.map((each) => renderDiagnostic(each)),
    "",
    skill.body.trimEnd(),
  ];
}
