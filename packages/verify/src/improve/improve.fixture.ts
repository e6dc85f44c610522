import { readFileSync } from "node:fs";
import { join } from "node:path";
import { complete } from "@metier/core";
import { scriptedModel } from "@metier/core/testing";
import { openLibrary } from "@metier/library";
import { createUser, skillText } from "@metier/testkit";
import { onTestFinished } from "vitest";
import { createVerifier } from "../index.ts";

export const FOLDER = ".metier/skills/notes";

export const casesOf = (count, checks = () => [{ contains: "GOOD" }]) =>
  Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    prompt: `Task ${index + 1}.`,
    checks: checks(index + 1),
  }));

/** An editor's reply with one replacement. */
export const replacing = (old, added, path = "SKILL.md") =>
  JSON.stringify({ edits: [{ path, old, new: added }], why: "It should help." });

/** Says every word that the skill tells it to. */
export const obedient = ({ system }) =>
  [...system.matchAll(/Say (\w+)/g)].map((match) => match[1]).join(" ") || "Hm.";

/** A skill `notes`, and a verifier whose agent has that skill's text as its system prompt. */
export function setUp({
  body = "Say BAD.",
  evals = casesOf(12),
  files = {},
  agent = obedient,
  edits = [],
} = {}) {
  const user = createUser({
    project: {
      [`${FOLDER}/SKILL.md`]: skillText("notes", "Use for notes.", body),
      [`${FOLDER}/evals/evals.json`]: JSON.stringify({ evals }),
      ...files,
    },
  });
  const library = openLibrary({ cwd: user.project, env: user.env });
  onTestFinished(() => library.close());
  const [model, editor] = [scriptedModel(agent), scriptedModel(edits, { id: "scripted:editor" })];
  const runner = {
    model: (name) => (name ? editor : model),
    permissions: async () => ({ shell: "none", network: false }),
    fingerprint: () => "reader",
    start: async (run) => ({
      async *send(content, signal) {
        const skill = run.skills.registry.get("notes");
        if (skill) yield { type: "skill", id: skill.id };
        const system = skill ? readFileSync(skill.path, "utf8") : "";
        const request = { system, messages: [{ role: "user", content }], tools: [] };
        yield {
          type: "end",
          reason: "done",
          answer: (await complete(run.model, request, signal)).message.content,
        };
      },
      transcript: () => [],
      close: async () => {},
    }),
  };
  const verifier = createVerifier({ library, runner });
  return {
    ...{ user, library, verifier, model, editor },
    improve: (options) => verifier.improve("notes", { editorModel: "editor", repeats: 1, ...options }),
    onDisk: () => readFileSync(join(user.project, FOLDER, "SKILL.md"), "utf8"),
  };
}
