import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isSkillFile } from "../discovery/names.ts";
import { diagnosticOf, type Report, UnloadableError } from "../format/problem.ts";
import { readBytes, textOf } from "../format/text.ts";
import type { Diagnostic } from "../skill.ts";
import { checkFields } from "./fields.ts";
import { strictFrontmatter } from "./frontmatter.ts";

const ADVISED_LINES = 500;

/**
 * Checks a skill's folder, or its SKILL.md, against the Agent Skills standard. The skill is valid if no diagnostic
 * is an error. Far stricter than loading, which forgives what it can.
 */
export function validateSkill(path: string): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  let file = resolve(path);
  const report: Report = (severity, code, line, message) => {
    diagnostics.push({ code, severity, path: file, line, message });
  };
  try {
    file = skillFileAt(file);
    checkFileName(basename(file), report);
    const bytes = readBytes(file);
    const text = textOf(bytes);
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) {
      const message =
        "A byte order mark hides the frontmatter from strict readers. Save the file as UTF-8 without BOM.";
      report("error", "byte-order-mark", 1, message);
    }
    const { fields, lineOf, body, bodyLine } = strictFrontmatter(text, report);
    if (fields) checkFields(fields, basename(dirname(file)), lineOf, report);
    checkBody(body, bodyLine, report);
  } catch (error) {
    diagnostics.push(diagnosticOf(error, file));
  }
  return diagnostics.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

function skillFileAt(path: string): string {
  if (!statSync(path).isDirectory()) return path;
  const names = readdirSync(path);
  const name = names.find((it) => it === "SKILL.md") ?? names.find(isSkillFile);
  if (name) return join(path, name);
  throw new UnloadableError(
    "no-skill-file",
    1,
    "This folder has no SKILL.md. Add one, or name a skill's own folder.",
  );
}

function checkFileName(name: string, report: Report): void {
  if (name === "SKILL.md") return;
  const message = `The standard's skill is a folder with a file named SKILL.md. Save this file as <name>/SKILL.md.`;
  report(name === "skill.md" ? "warning" : "error", "file-name", 1, message);
}

function checkBody(body: string, line: number, report: Report): void {
  const lines = body.trim().split("\n").length;
  if (body.trim() === "") {
    report("warning", "empty-body", line, "The skill has no instructions. Write them below the frontmatter.");
  } else if (lines > ADVISED_LINES) {
    const message = `The body has ${lines} lines, and the standard advises under ${ADVISED_LINES}. Move the detail into files beside it, and link to them.`;
    report("warning", "long-body", line, message);
  }
}
