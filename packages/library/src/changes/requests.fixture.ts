import { setTimeout as sleep } from "node:timers/promises";
import { installedPlace } from "../folders/places.ts";
import { inspectSkill } from "../history/state.ts";
import { planAgentWrite } from "./agent-write.ts";

/** Applies an agent's write, and plans it again each time that another writer was first. */
export async function writeSkill(context, input, plan = undefined, attempt = 0) {
  const planned = plan ?? (await planAgentWrite(context, input));
  try {
    return await planned.apply();
  } catch (error) {
    if (error.code !== "stale-plan") throw error;
    await sleep(Math.random() * Math.min(25 * 2 ** attempt, 2_000));
    return writeSkill(context, input, undefined, attempt + 1);
  }
}

/** Installs `notes`, pinned and linked. Files that end in .sh are executable. */
export async function installRequest(context, commit, texts) {
  const files = Object.entries(texts).map(([path, text]) => ({
    path,
    bytes: Buffer.from(text),
    executable: path.endsWith(".sh"),
  }));
  const lock = { source: "example/skills", commit, links: ["claude"] };
  return {
    action: "install",
    author: "install",
    edits: [{ state: await inspectSkill(context, installedPlace(context, "notes", "project")), files, lock }],
  };
}
