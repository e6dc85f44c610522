import type { TreeFile } from "@metier/versioning";
import { skillDigest } from "../files/digest.ts";
import { SKILL_LIMITS, tooLarge } from "../files/problems.ts";
import type { Finding, ScanOptions, ScanReport } from "../finding.ts";

/** What the gate is given: a skill's files, and any problems met in reading them. */
export interface ScanInput {
  files: readonly TreeFile[];
  problems?: readonly Finding[];
}

/** Scans every file of a skill, with no I/O. Nothing in a skill can turn a rule off. */
export async function scanSkill(
  { files, problems = [] }: ScanInput,
  options: ScanOptions = {},
): Promise<ScanReport> {
  // Most starts scan nothing, and should not pay to build the rules.
  const { scanFile } = await import("./scan-file.ts");
  const findings = [...problems, ...pastLimits(files)];
  if (!findings.some(({ rule }) => rule === "too-large"))
    for (const file of files) findings.push(...(await scanFile(file, options)));

  findings.sort((a, b) => Number(b.severity === "block") - Number(a.severity === "block"));
  return { digest: skillDigest(files), verdict: findings[0]?.severity ?? "pass", findings };
}

function pastLimits(files: readonly TreeFile[]): Finding[] {
  let size = 0;
  for (const [count, { path, bytes }] of files.entries()) {
    size += bytes.length;
    if (count === SKILL_LIMITS.files) return [tooLarge(path, "files")];
    if (size > SKILL_LIMITS.bytes) return [tooLarge(path, "bytes")];
  }
  return [];
}
