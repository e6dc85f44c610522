import type { TreeFile } from "@metier/versioning";
import { escapes, unreadable } from "../files/problems.ts";
import type { Finding, GateRule, ScanOptions } from "../finding.ts";
import { LINES_PER_RULE, Matches } from "./matches.ts";
import { overrides } from "./override/override.ts";
import { credentials } from "./rules/credentials.ts";
import { encoded } from "./rules/encoded.ts";
import { hiddenText } from "./rules/hidden-text.ts";
import { hooks } from "./rules/hooks.ts";
import { riskyCommands } from "./rules/risky-commands.ts";

const BLOCKING_RULES: GateRule[] = [credentials, overrides, hiddenText, encoded];
const TEXT_RULES: GateRule[] = [...BLOCKING_RULES, riskyCommands, hooks];
// Compressed bytes spell an invisible character by chance, but never a phrase or a key.
const BINARY_RULES: GateRule[] = [credentials, overrides];

// ELF, Windows, Mach-O, Java and WebAssembly.
const PROGRAM = /^(?:7f454c46|4d5a|c[ef]faedfe|feedfac[ef]|cafebabe|0061736d)/;

/** Everything that the built-in rules and `extra` find in one file: its name, its kind and its text. */
export async function scanFile(
  file: TreeFile,
  { rules: extra = [], blocksOnly }: ScanOptions,
): Promise<Finding[]> {
  const { path, bytes } = file;
  const decoded = new TextDecoder().decode(bytes);
  const isBinary = bytes.includes(0) || decoded.slice(0, 4000).split("\ufffd").length > 400;
  const textRules = blocksOnly ? BLOCKING_RULES : TEXT_RULES;
  // A stray NUL must not take a file that the model will read out of any rule's sight.
  const rules = isBinary && !/\.md$/i.test(path) ? BINARY_RULES : textRules;
  const text = decoded.replace(/\r\n?/g, "\n").replaceAll("\0", "");

  const findings = [...nameFindings(path), ...kindFindings(file, isBinary)];
  const matches = new Matches(path, text);
  for (const rule of [...rules, ...extra]) {
    try {
      for (const match of await rule({ path, text })) matches.add(match);
    } catch {
      // What was thrown may quote the file, secrets and all.
      findings.push(unreadable(path, "a rule failed on it"));
    }
  }
  return [...findings, ...matches.toFindings()];
}

function* nameFindings(path: string): Generator<Finding> {
  // Windows reads a backslash as a separator, and drops the dots and spaces that end a name.
  const leaves = path.split(/[/\\]/).some((part) => /^(?:\.git|git~1)?[. ]*$/i.test(part));
  if (leaves || /^[a-z]:/i.test(path) || path.includes("\0")) yield escapes(path, "path");
  // A model is shown the names of a skill's files.
  const name = { path: "", text: path };
  const matches = [...overrides(name), ...hiddenText(name)];
  for (const { rule, severity, message } of matches.slice(0, LINES_PER_RULE))
    yield {
      rule,
      severity,
      file: path,
      line: 1,
      message: `In the file's name: ${message}`,
      acceptable: true,
    };
}

function* kindFindings({ path, bytes, executable }: TreeFile, isBinary: boolean): Generator<Finding> {
  const isProgram = isBinary && PROGRAM.test(Buffer.from(bytes.subarray(0, 4)).toString("hex"));
  // Some file systems mark every file as executable.
  if (isProgram || (executable && !/\.(?:md|txt|json|ya?ml|csv|png|jpe?g|svg)$/i.test(path))) {
    const message = isProgram
      ? "This is a compiled program, which the gate cannot read. Check where it comes from."
      : "This file is executable. Read it before the agent runs it.";
    yield { rule: "executable", severity: "warn", file: path, line: 1, message, acceptable: true };
  }
  if (isBinary && !isProgram) yield unreadable(path, "not UTF-8 text");
}
