import { type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import type { ChangePlan } from "@metier/sdk";
import { ACCEPT, type LibraryFlags, libraryCommand, withRuntime, YES } from "../command.ts";
import { diffHeading, renderApplied, renderHistory, renderUnchanged } from "../history/render.ts";
import { requireConsent } from "../terminal/consent.ts";
import { noteColor, printAside, printNote, report } from "../terminal/output.ts";
import { renderDiff, renderPreview } from "../terminal/preview.ts";

export function register(parent: Command): void {
  const onSkill = (name: string, description: string, ...examples: string[]) =>
    libraryCommand(parent, name, description, ...examples.map((example) => `metier skill ${name} ${example}`))
      .argument("<id>", "the skill")
      .addOption(
        new Option("--scope <scope>", "which one, if several have this id").choices([
          "project",
          "extra",
          "user",
        ] as const),
      )
      .addOption(new Option("-g, --global", "the same as --scope user").implies({ scope: "user" }));

  onSkill("history", "list a skill's versions", "release-notes").action((id, flags) =>
    withRuntime(flags, async ({ changes }) => report(flags, await changes.history(id, flags), renderHistory)),
  );

  onSkill(
    "diff",
    "show how a skill differs from an earlier version",
    "release-notes",
    "release-notes --from 1 --to 3",
  )
    .option("--from <version>", "the earlier version (default: the last promoted one that differs)", version)
    .option("--to <version>", "the later version (default: what is on disk)", version)
    .action((id, flags) =>
      withRuntime(flags, async ({ changes }) => {
        const diff = await changes.diff(id, flags);
        if (!flags.json) printNote(diffHeading(diff));
        report(flags, diff, ({ files }) => files.map(({ patch }) => renderDiff(patch.trimEnd())));
      }),
    );

  onSkill("promote", "end a skill's trial, and keep it", "release-notes")
    .option(...ACCEPT)
    .option(...YES)
    .action((id, flags) =>
      withRuntime(flags, async ({ changes }) => confirmAndApply(flags, await changes.planPromote(id, flags))),
    );

  onSkill("revert", "go back to a skill's last promoted version", "release-notes", "release-notes --to 2")
    .option("--to <version>", "go back to this version instead", version)
    .option(...ACCEPT)
    .option(...YES)
    .action((id, flags) =>
      withRuntime(flags, async ({ changes }) => confirmAndApply(flags, await changes.planRevert(id, flags))),
    );

  onSkill(
    "remove",
    "take a skill off the disk; revert brings it back",
    "release-notes",
    "site-shop --members",
  )
    .option("--members", "remove its members too")
    .option(...YES)
    .action((id, flags) =>
      withRuntime(flags, async ({ changes }) => confirmAndApply(flags, await changes.planRemove(id, flags))),
    );
}

function version(text: string): number {
  if (/^v?\d{1,9}$/i.test(text)) return Number(text.replace(/^v/i, ""));
  throw new InvalidArgumentError("It must be a version's number, as `metier skill history` lists them.");
}

async function confirmAndApply(flags: LibraryFlags & { yes?: true }, plan: ChangePlan): Promise<void> {
  // A blocked plan is shown for its findings, and then refuses by itself.
  if (plan.blocked) printAside(renderPreview(plan.preview, noteColor));
  else if (!plan.unchanged) await requireConsent(flags, plan.preview);
  const result = { ...(await plan.apply()), unchanged: plan.unchanged };
  report(flags, result, ({ skills, unchanged }) => skills.map(unchanged ? renderUnchanged : renderApplied));
}
