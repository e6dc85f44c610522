import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { skillsRepository, skillText, writeFiles } from "@metier/testkit";
import { setUp as setUpChanges } from "../library.fixture.ts";
import { createInstaller } from "./installer.ts";

export const notes = (body = "One.") => skillText("notes", "For notes.", body);

/** A user on a machine of their own, who can reach `repo`. */
export function machine(repo, { project = {}, gitconfig = "" } = {}) {
  const user = setUpChanges({ project, home: { ".gitconfig": repo.gitconfig + gitconfig } });
  const installer = createInstaller(user.context);
  const plan = async (options = {}, source = "acme/skills") => (await installer.fetch(source)).plan(options);
  const applied = async (planned) => {
    if (!planned.blocked) await planned.apply();
    return { ...planned, codes: planned.skipped.map(({ code }) => code) };
  };
  const cache = join(user.home, ".metier/cache");
  return {
    ...user,
    installer,
    plan,
    install: async (options, source) => applied(await plan(options, source)),
    update: async (options) => applied(await installer.planUpdate(options)),
    sync: async (options) => applied(await installer.planSync(options)),
    drift: async () => (await installer.installed()).map(({ id, state }) => `${id} ${state}`),
    skill: (path = "notes/SKILL.md") => user.read(`.agents/skills/${path}`),
    has: (path) => existsSync(join(user.project, ".agents/skills", path)),
    edit: (files) => writeFiles(join(user.project, ".agents/skills"), files),
    lockText: () => readFileSync(join(user.project, ".metier/skills.lock.json"), "utf8"),
    lock: () => JSON.parse(user.read(".metier/skills.lock.json")).skills,
    quarantines: () =>
      (existsSync(cache) ? readdirSync(cache) : []).filter((name) => name.includes("quarantine")),
  };
}

/** A repository with these files, and a user who has installed nothing yet. */
export function setUp(files = { "skills/notes/SKILL.md": notes() }, options = {}) {
  const repo = skillsRepository(files);
  return { repo, ...machine(repo, options) };
}
