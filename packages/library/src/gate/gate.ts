import type { Diagnostic, ScanReport } from "@metier/skills";

/** The gate's report on the skill whose Markdown file is at `path`. */
export interface SkillScan extends ScanReport {
  path: string;
}

/** Scans skills where they lie, and changes nothing. */
export interface Gate {
  /**
   * Scans every skill at or below these paths, shadowed, held back or broken. `diagnostics` names the places
   * that could not be searched.
   */
  scan(
    paths: readonly string[],
    options?: { onProgress?(done: number, total: number): void; signal?: AbortSignal },
  ): Promise<{ skills: SkillScan[]; diagnostics: Diagnostic[] }>;
}
