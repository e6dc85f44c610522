import { constants } from "node:fs";
import { cp, lstat } from "node:fs/promises";
import { join } from "node:path";
import { type Environment, runGit } from "@metier/library";
import { isWithin, realPathOf } from "@metier/skills";

/**
 * Copies the working tree, less what git ignores and what is `withheld`, into a repository of one commit:
 * the real history would hold the skill's other versions.
 */
export async function copyRepository(
  { env, projectRoot }: { env: Environment; projectRoot: string },
  target: string,
  withheld: readonly string[],
): Promise<void> {
  const listed = await runGit(["ls-files", "--cached", "--others", "--exclude-standard", "-z"], {
    cwd: projectRoot,
    env,
  });
  for (const path of new Set(listed.toString().split("\0").filter(Boolean))) {
    const source = join(projectRoot, path);
    const stats = await lstat(source).catch(() => undefined);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    if (withheld.some((other) => isWithin(source, other) || isWithin(realPathOf(source), other))) continue;
    await cp(source, join(target, path), { verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
  }
  const copy = {
    cwd: target,
    env: { PATH: env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
    config: { "user.name": "Metier", "user.email": "metier@localhost" },
  };
  await runGit(["init", "--quiet", "--initial-branch=main"], copy);
  await runGit(["add", "--all", "--force"], copy);
  await runGit(["commit", "--quiet", "--allow-empty", "--message=Start"], copy);
}
