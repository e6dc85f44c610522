import { type Command, Option } from "@commander-js/extra-typings";
import { ACCEPT, libraryCommand, repeated, withRuntime, YES } from "../command.ts";

const GLOBAL = ["-g, --global", "your own skills, for every project"] as const;

const actions = () => import("../install/actions.ts");

export function register(parent: Command): void {
  libraryCommand(
    parent,
    "install",
    "install skills from a repository, a marketplace, a site, a folder or a file",
    "metier skill install owner/repo",
    "metier skill install owner/repo --skill pdf --link claude",
    "metier skill install owner/marketplace@plugin",
    "metier skill install git@example.com:team/skills.git#v2:skills/deploy",
    "metier skill install ../team-skills --all --global",
  )
    .argument(
      "<source>",
      "a folder, a file, owner/repo[@name], a git URL[#ref[:subpath]], a site's URL, or skills-lock.json",
    )
    .option(
      "-s, --skill <name>",
      "install this skill or plugin, by name or by its place in the source (repeatable)",
      repeated,
    )
    .addOption(new Option("--all", "install every skill there").conflicts("skill"))
    .addOption(new Option("--list", "only list the skills there").conflicts(["skill", "all"]))
    .addOption(new Option("--link <agent>", "also link it into .claude/skills").choices(["claude"] as const))
    .option("--force", "replace local edits, or another skill of that name; history keeps them")
    .option(...GLOBAL)
    .option(...ACCEPT)
    .option(...YES)
    .action((source, flags) =>
      withRuntime(flags, async ({ installer }) => (await actions()).install(installer, source, flags)),
    );

  libraryCommand(
    parent,
    "update",
    "bring installed skills to what their sources have now",
    "metier skill update",
    "metier skill update pdf --force",
  )
    .argument("[ids...]", "the skills (default: all that are installed)")
    .option("--force", "replace local edits; history keeps them")
    .option(...GLOBAL)
    .option(...ACCEPT)
    .option(...YES)
    .action((ids, flags) =>
      withRuntime(flags, async ({ installer }) => (await actions()).update(installer, ids, flags)),
    );

  libraryCommand(
    parent,
    "sync",
    "restore exactly the skills that the lock file pins",
    "metier skill sync",
    "metier skill sync --check",
  )
    .option("--check", "change and fetch nothing, and fail if the disk differs from the lock file")
    .option(...GLOBAL)
    .option(...ACCEPT)
    .option(...YES)
    .action((flags) =>
      withRuntime(flags, async ({ installer }) =>
        (await actions())[flags.check ? "check" : "sync"](installer, flags),
      ),
    );
}
