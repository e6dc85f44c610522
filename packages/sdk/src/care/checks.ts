import type { LibraryView } from "@metier/library";
import {
  type Diagnostic,
  LEARNED_PREFIX,
  missingFiles,
  missingNeeds,
  pluginRootOf,
  readSkillFile,
  type Skill,
} from "@metier/skills";
import type { SettingsStore } from "../config/store.ts";
import { Lookalikes } from "./lookalikes.ts";

/** A diagnostic, with the id of the skill that it is about if that skill was read. */
export interface Problem extends Diagnostic {
  id?: string;
  /** The other skill of a near-duplicate pair. */
  resembles?: string;
  /** The pair's bodies are alike, and not only their descriptions. */
  sameText?: boolean;
}

export function problemWith(
  skill: Skill,
  severity: Problem["severity"],
  code: string,
  message: string,
): Problem {
  return { code, severity, id: skill.id, path: skill.path, message };
}

/** Returns a check of a skill's text. Give it each skill in turn: it compares them with those before. */
export function textChecker(pageSize: number, servers: readonly string[]): (skill: Skill) => Problem[] {
  const [bodies, descriptions] = [new Lookalikes<Skill>(3), new Lookalikes<Skill>(1)];
  return (skill) => {
    const { body } = readSkillFile(skill.path);
    const warning = (code: string, message: string): Problem => problemWith(skill, "warning", code, message);
    const found = missingFiles(skill, body).map((file) =>
      warning(
        "missing-file",
        `It refers to ${file}, which does not exist. Add the file, or correct the link.`,
      ),
    );
    for (const { kind, message } of missingNeeds(skill, body, {
      servers,
      pluginRoot: pluginRootOf(skill, body),
    }))
      found.push(warning(`needs-${kind}`, message));
    if (body.length > pageSize)
      found.push(
        warning(
          "oversized",
          `Its body has ${body.length} characters, so the model gets it in pages of ${pageSize}. Move the detail into files beside it, and link to them.`,
        ),
      );
    // Learned skills are mostly one template, whatever their facts are.
    if (skill.id.startsWith(LEARNED_PREFIX)) return found;
    const [byBody, byDescription] = [bodies.match(skill, body), descriptions.match(skill, skill.description)];
    const twin = byBody ?? byDescription;
    if (!twin) return found;
    const message = byBody
      ? `${skill.id} says nearly the same as ${twin.id}. Merge them, or run: metier skill disable ${skill.id}`
      : `${skill.id} is described nearly as ${twin.id} is, so the model may take one for the other. Say in each when to use it.`;
    return [
      ...found,
      { ...warning("near-duplicate", message), resembles: twin.id, sameText: byBody !== undefined },
    ];
  };
}

/** The ids in the settings that name no skill. */
export function checkSettings(config: SettingsStore, { registry, renamed }: LibraryView): Problem[] {
  return (["project", "user"] as const).flatMap((scope) =>
    (["pinned", "disabled"] as const).flatMap((key) =>
      (config.layer(scope).skills?.[key] ?? [])
        .filter((id) => !registry.get(id))
        .map((id) => ({
          code: "unknown-id",
          // The user's settings serve every project, and the skill may be in another.
          severity: scope === "user" ? "info" : "warning",
          path: config.files[scope] ?? "",
          message: `skills.${key} names "${id}", ${renamed?.has(id) ? `which is now called ${renamed.get(id)}` : "and there is no such skill here"}. Correct it, or take it out.`,
        })),
    ),
  );
}
