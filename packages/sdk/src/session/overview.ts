import type { LibraryView } from "@metier/library";
import type { Diagnostic, Scope } from "@metier/skills";
import { type InstructionsContext, readInstructions } from "./instructions.ts";

/** What a runtime found, for a host to open with. */
export interface Overview {
  cwd: string;
  projectRoot: string;
  /** The model's name, if one is set. */
  model?: string;
  /** How many skills each scope has. */
  skills: Record<Scope, number>;
  /** The `AGENTS.md` and `CLAUDE.md` files in the prompt. */
  instructions: string[];
  /** Whatever keeps a file from the model. */
  problems: Diagnostic[];
}

const LEFT_OUT = new Set([
  "missing-folder",
  "unreadable",
  "dangling-link",
  "links-out",
  "too-many-folders",
  "shadowed",
  "misnamed",
]);

export function overviewOf(
  context: InstructionsContext & { settings: { model?: string } },
  { registry }: LibraryView,
): Overview {
  const skills = { project: 0, extra: 0, user: 0, bundled: 0 };
  for (const { scope } of registry.all()) skills[scope]++;
  const { files, diagnostics } = readInstructions(context);
  const reasons = new Set(registry.leftOut.values());
  const problems = registry.diagnostics.filter(
    (each) => each.severity === "error" || reasons.has(each) || LEFT_OUT.has(each.code),
  );
  const { cwd, projectRoot, settings } = context;
  return {
    cwd,
    projectRoot,
    model: settings.model,
    skills,
    instructions: files.map(({ path }) => path),
    problems: [...diagnostics, ...problems].filter(({ severity }) => severity !== "info"),
  };
}
