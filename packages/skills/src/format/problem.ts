import type { Diagnostic } from "../skill.ts";

/** Notes something about a line of the file being read. */
export type Report = (severity: Diagnostic["severity"], code: string, line: number, message: string) => void;

/** Why a file cannot be read as a skill at all. It leaves the package as a diagnostic, never thrown. */
export class UnloadableError extends Error {
  readonly code: string;
  readonly line: number;

  constructor(code: string, line: number, message: string) {
    super(message);
    this.code = code;
    this.line = line;
  }
}

/** The diagnostic for whatever stopped a file from being read. */
export function diagnosticOf(error: unknown, path: string): Diagnostic {
  if (error instanceof UnloadableError) {
    return { code: error.code, severity: "error", path, line: error.line, message: error.message };
  }
  const cause = error instanceof Error ? error.message : String(error);
  const message = `The file cannot be read (${cause}). Check that it exists and that you may read it.`;
  return { code: "unreadable", severity: "error", path, message };
}

/** Quotes a piece of the file for a message: shortened, and without control characters. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 70 ? `${text.slice(0, 70)}…` : text);
}
