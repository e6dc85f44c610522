import type { Finding } from "../finding.ts";

/** The most that one skill may hold. */
export const SKILL_LIMITS = { files: 2000, bytes: 32 * 1024 * 1024 } as const;

/** The finding for a path or link that leads out of the skill's folder. It cannot be accepted. */
export function escapes(file: string, what: "path" | "link"): Finding {
  const message =
    what === "link"
      ? "This link leaves the skill's folder. Replace it with a copy of the file."
      : "This path leaves the skill's own files. Use a relative path with / between its parts, and no .. or .git.";
  return { rule: `${what}-escape`, severity: "block", file, line: 1, message, acceptable: false };
}

/** The finding for a skill over a limit. Reading stopped, so it has no full digest, and cannot be accepted. */
export function tooLarge(file: string, limit: keyof typeof SKILL_LIMITS): Finding {
  const size = limit === "files" ? "2,000 files" : "32 MiB";
  const message = `The skill holds more than ${size}. Move what it does not need out of its folder.`;
  return { rule: "too-large", severity: "block", file, line: 1, message, acceptable: false };
}

/** The finding for a file that the gate could not read. */
export function unreadable(file: string, reason: string): Finding {
  const message = `The gate could not read this (${reason}). Check it yourself.`;
  return { rule: "unreadable", severity: "warn", file, line: 1, message, acceptable: true };
}
