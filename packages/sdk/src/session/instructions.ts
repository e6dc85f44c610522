import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import {
  CODEX_OVERRIDE,
  folderInstructions,
  type InstructionFile,
  importsIn,
  userInstructions,
} from "@metier/agents/layout";
import { type Environment, type Folders, foldersUp, type Warn } from "@metier/library";
import { type Diagnostic, isWithin, realPathOf } from "@metier/skills";
import { denyRulesOf, permissionsOf } from "./deny-rules.ts";
import { readInstructionFile, readRule } from "./instruction-files.ts";
import { instructionsSection, SYSTEM_PROMPT } from "./system.prompt.ts";
import type { Touched } from "./touched.ts";

const NAMES = ["AGENTS.md", "CLAUDE.md"];
const MAX_IMPORT_DEPTH = 5;
/** Rules and imports stop here, in characters. A folder's own file is always read. */
const MAX_TOTAL = 256 * 1024;
const DENIED = "Not read as instructions, since a deny rule covers it.";

/** The files that steer the agent, and why any was left out. */
export interface Instructions {
  /** `name` is the path from the project's root or a home folder, so it is the same in every checkout. */
  files: { path: string; name: string; text: string }[];
  diagnostics: Diagnostic[];
}

/** What decides which instructions there are. A host's own system prompt replaces them all. */
export interface InstructionsContext extends Folders {
  readonly env: Environment;
  readonly settings: { otherAgents?: boolean; approval: { deny?: readonly string[] } };
  readonly trusted: boolean;
  readonly host: { systemPrompt?: string };
}

/** A file that may be read. A rule's `paths` start at `base`. */
interface Candidate extends InstructionFile {
  base: string;
  isUsers: boolean;
  /** It is an `AGENTS.md` or `CLAUDE.md` that is read whatever else is. */
  isMain?: boolean;
}

/** The host's prompt, or Metier's with the instructions, and then the catalog. */
export function systemPromptOf(
  context: InstructionsContext & { warn: Warn },
  catalog: string | undefined,
  touched?: Touched,
): string {
  const { files, diagnostics } = readInstructions(context, touched);
  for (const { path, message } of diagnostics)
    if (message === DENIED) context.warn(`${nameOf(path, context)}: ${message}`, "denied-instructions");
  const sections = files.map(({ name, text }) => instructionsSection(name, text));
  return [context.host.systemPrompt ?? SYSTEM_PROMPT, ...sections, catalog].filter(Boolean).join("\n\n");
}

/** The user's instructions, then each folder's from the project's root down, each file followed by its imports. */
export function readInstructions(context: InstructionsContext, touched?: Touched): Instructions {
  const { projectRoot, home, trusted, host, settings } = context;
  const { files, diagnostics }: Instructions = { files: [], diagnostics: [] };
  const seen = new Set<string>();
  let total = 0;
  const rules = denyRulesOf(context, settings.approval.deny);
  const [quick, thorough] = [permissionsOf(rules, context, { quick: true }), permissionsOf(rules, context)];

  function add(file: Candidate, depth: number): void {
    const { path, isUsers, isMain, isRule, base } = file;
    if (seen.has(realPathOf(path))) return;
    seen.add(realPathOf(path));
    // An import or a link could bring in any file, such as `.env`.
    const isIndirect = depth > 0 || (!isUsers && realPathOf(path) !== path);
    if (!(isIndirect ? thorough : quick).canRead(path))
      return void diagnostics.push({ code: "not-taken", severity: "info", path, message: DENIED });
    const read = readInstructionFile(path, trusted || isUsers ? undefined : projectRoot);
    if (typeof read !== "string") return void diagnostics.push({ ...read, severity: "error", path });
    const { text, applies } = isRule
      ? readRule(read, base, [...(touched?.paths ?? [])])
      : { text: read, applies: true };
    // People keep a copy of one text for each agent.
    if (!applies || (!isMain && files.some((other) => other.text === text))) return;
    if (!isMain && total + text.length > MAX_TOTAL) {
      const message = "Not read: the instructions before it fill 256 KiB. Move the detail into skills.";
      return void diagnostics.push({ code: "too-large", severity: "error", path, message });
    }
    total += text.length;
    files.push({ path, name: nameOf(path, context), text });
    if (settings.otherAgents === false) return;
    for (const target of importsIn(text, realPathOf(path), home?.user)) {
      const skipped = (message: string): void =>
        void diagnostics.push({ code: "not-taken", severity: "info", path, message });
      if (!isFile(target)) {
        if (/\.md$/i.test(target)) skipped(`It imports ${target}, which does not exist. Correct the path.`);
      } else if (depth < MAX_IMPORT_DEPTH) add({ path: target, base, isUsers }, depth + 1);
      else
        skipped(`Its import of ${target} is more than ${MAX_IMPORT_DEPTH} imports deep. Import that sooner.`);
    }
  }

  if (host.systemPrompt === undefined) for (const file of candidates(context, touched)) add(file, 0);
  return { files, diagnostics };
}

function candidates(
  { cwd, projectRoot, home, env, settings }: InstructionsContext,
  touched?: Touched,
): Candidate[] {
  const takesOthers = settings.otherAgents !== false;
  const mainIn = (folder: string): Pick<Candidate, "path" | "isMain">[] =>
    [...(takesOthers ? [CODEX_OVERRIDE] : []), ...NAMES]
      .map((name) => ({ path: join(folder, name), isMain: true }))
      .filter(({ path }) => existsSync(path))
      .slice(0, 1);
  const users = home
    ? [...mainIn(home.metier), ...(takesOthers ? userInstructions({ home: home.user, env }) : [])]
    : [];
  const folders = [...foldersUp(cwd, projectRoot).reverse(), ...(touched?.folders ?? [])];
  return [
    ...users.map((file) => ({ ...file, base: projectRoot, isUsers: true })),
    ...folders.flatMap((base) =>
      [...mainIn(base), ...(takesOthers ? folderInstructions(base) : [])].map((file) => ({
        ...file,
        base,
        isUsers: false,
      })),
    ),
  ];
}

function nameOf(path: string, { projectRoot, home }: Folders): string {
  if (home && isWithin(path, home.metier)) return `$METIER_HOME/${relative(home.metier, path)}`;
  if (isWithin(path, projectRoot)) return relative(projectRoot, path);
  return home && isWithin(path, home.user) ? `~/${relative(home.user, path)}` : path;
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
