import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git, scratchFolder, skillText, writeFiles } from "@metier/testkit";
import { setUp } from "./library.fixture.ts";

/** A repository with the skill `notes` committed, and the ways in which people work in it and in copies of it. */
export function setUpTeam(
  project = { ".metier/skills/notes/SKILL.md": skillText("notes", "For notes.", "First.") },
) {
  const user = setUp({ project });
  const checkoutAt = (root, env = user.env) => {
    const library = user.open({ cwd: root, env });
    const fileOf = (id) => join(root, ".metier/skills", id, "SKILL.md");
    const evidence = join(root, ".metier/evidence");
    return {
      ...library,
      root,
      git: (...args) => git(root, ...args),
      commit() {
        git(root, "add", "--all");
        git(root, "commit", "--allow-empty", "--message", "Work");
      },
      edit: (body, id = "notes") =>
        writeFiles(root, { [`.metier/skills/${id}/SKILL.md`]: skillText(id, "For notes.", body) }),
      body: (id = "notes") =>
        existsSync(fileOf(id)) ? readFileSync(fileOf(id), "utf8").trim().split("\n").at(-1) : undefined,
      async load(id = "notes") {
        const { recordOnLoad } = await import("./history/record.ts");
        const skill = (await library.context.read()).registry.get(id);
        return skill && recordOnLoad(library.context, skill);
      },
      evidenceFiles: () =>
        existsSync(evidence) ? readdirSync(evidence).map((name) => join(evidence, name)) : [],
    };
  };
  const main = checkoutAt(user.project);
  main.commit();
  return {
    user,
    main,
    /** A teammate's, on a machine that knows nothing. */
    clone(...flags) {
      const home = scratchFolder();
      git(home, "clone", ...flags, `file://${user.project}`, "clone");
      return checkoutAt(join(home, "clone"), { ...user.env, HOME: home, METIER_HOME: join(home, ".metier") });
    },
    worktree(...args) {
      main.git("worktree", "add", "../tree", ...args);
      return checkoutAt(join(user.home, "tree"));
    },
  };
}
