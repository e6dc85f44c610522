import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { MetierError } from "@metier/core";
import { formatSkillFile, slugOf } from "@metier/skills";
import { withFiles } from "../apply/intent.ts";
import { readState } from "../history/state.ts";
import { findingLine } from "../printable.ts";
import type { ChangeContext } from "./context.ts";
import { planChange } from "./plan.ts";

const DESCRIPTION =
  "Say what this skill does, and when to use it. A model chooses a skill by these words alone.";
const BODY = "Write the steps, facts and examples that a capable newcomer would lack.";

/** How a new skill starts. */
export interface NewSkill {
  description?: string;
  /** `project` by default. */
  scope?: "project" | "user";
}

/** Starts a skill from a template, as a change by the user. It never replaces one. */
export async function createSkill(
  context: ChangeContext,
  name: string,
  options: NewSkill = {},
): Promise<{ id: string; path: string }> {
  const id = slugOf(name);
  if (!id) throw new MetierError("bad-name", "A skill's name needs a letter or a digit.");
  const place = context.writtenPlace(id, options.scope ?? "project");
  const state = await context.storage.withLock((history) => readState(context, history, place));
  const folder = dirname(place.path);
  const taken = (await context.read()).registry.get(id)?.path ?? (existsSync(folder) && folder);
  if (taken)
    throw new MetierError("exists", `${id} is already at ${taken}. Edit it, or choose another name.`);
  const text = formatSkillFile(
    { name: id, description: options.description ?? DESCRIPTION },
    `# ${name}\n\n${BODY}\n`,
  );
  const edits = [{ state, files: withFiles([], { "SKILL.md": text }) }];
  const plan = await planChange(context, { action: "write", author: "user", edits });
  if (plan.blocked) {
    const findings = plan.findings.filter(({ severity }) => severity === "block").map(findingLine);
    throw new MetierError(
      "blocked",
      [`The gate blocks ${id}, so it was not created. Reword it:`, ...findings].join("\n"),
    );
  }
  await plan.apply();
  return { id, path: place.path };
}
