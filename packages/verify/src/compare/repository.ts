import { createHash } from "node:crypto";
import { constants, createReadStream } from "node:fs";
import { cp, lstat, readlink } from "node:fs/promises";
import { join } from "node:path";
import { type Environment, runGit } from "@metier/library";
import { isWithin, realPathOf } from "@metier/skills";

type Project = { env: Environment; projectRoot: string };

/**
 * Copies the working tree, less what git ignores and what is `withheld`, into a repository of one commit:
 * the real history would hold the skill's other versions.
 */
export async function copyRepository(
  { env, projectRoot }: Project,
  target: string,
  withheld: readonly string[],
): Promise<void> {
  for (const path of await filesToCopy({ env, projectRoot }, withheld))
    await cp(join(projectRoot, path), join(target, path), {
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  const copy = {
    cwd: target,
    env: { PATH: env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
    config: { "user.name": "Metier", "user.email": "metier@localhost" },
  };
  await runGit(["init", "--quiet", "--initial-branch=main"], copy);
  await runGit(["add", "--all", "--force"], copy);
  await runGit(["commit", "--quiet", "--allow-empty", "--message=Start"], copy);
}

/** A hash of all that `copyRepository` would copy. */
export async function repositoryHash(project: Project, withheld: readonly string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const path of (await filesToCopy(project, withheld)).sort()) {
    const file = join(project.projectRoot, path);
    const stats = await lstat(file);
    hash.update(JSON.stringify([path, stats.mode, stats.size]));
    if (stats.isSymbolicLink()) hash.update(await readlink(file));
    else for await (const chunk of createReadStream(file)) hash.update(chunk);
  }
  return hash.digest("hex");
}

async function filesToCopy({ env, projectRoot }: Project, withheld: readonly string[]): Promise<string[]> {
  const listed = await runGit(["ls-files", "--cached", "--others", "--exclude-standard", "-z"], {
    cwd: projectRoot,
    env,
  });
  const paths: string[] = [];
  for (const path of new Set(listed.toString().split("\0").filter(Boolean))) {
    const source = join(projectRoot, path);
    const stats = await lstat(source).catch(() => undefined);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    if (!withheld.some((other) => isWithin(source, other) || isWithin(realPathOf(source), other)))
      paths.push(path);
  }
  return paths;
}
