import { type ScanInput, type ScanOptions, type ScanReport, scanSkill } from "@metier/skills";

/** The whole gate: the built-in rules and secretlint's, which are loaded at the first scan. */
export async function scanFiles(
  input: ScanInput,
  options: Pick<ScanOptions, "blocksOnly"> = {},
): Promise<ScanReport> {
  const { secretlint } = await import("./secretlint.ts");
  return scanSkill(input, { ...options, rules: [secretlint] });
}
