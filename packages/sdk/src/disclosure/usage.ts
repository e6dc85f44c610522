import { messageOf } from "@metier/core";
import type { Library, Warn } from "@metier/library";
import { realPathOf, type Skill } from "@metier/skills";
import type { UsageStore } from "../storage/storage.ts";

/** Makes a loaded skill a version, and counts the load against it. A failure is a warning, and never stops a run. */
export type CountLoad = (skill: Skill, by: "model" | "user") => Promise<void>;

export function loadCounter(
  records: Library["records"],
  usage: UsageStore | undefined,
  warn: Warn,
): CountLoad {
  return async (skill, by) => {
    try {
      const { digest } = await records.record(skill);
      await usage?.add({ path: realPathOf(skill.path), by, digest, at: new Date().toISOString() });
    } catch (error) {
      warn(`The use of ${skill.id} was not recorded: ${messageOf(error)}`, "load-not-recorded");
    }
  };
}
