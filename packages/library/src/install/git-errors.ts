import { messageOf } from "@metier/core";
import { maskSecrets } from "@metier/skills";
import { withoutCredentials } from "./credentials.ts";
import type { Source } from "./source.ts";

/** The ways in which git says that a repository lacks what was asked for. */
export const NO_SUCH_REF =
  /couldn't find remote ref|not our ref|unadvertised object|Needed a single revision/;

/** The ways in which a failed fetch says that a web server has no repository at an address. */
export const NO_REPOSITORY =
  /repository '.*' not found|is no git repository|is this a git repository|returned error: 40[045]|unable to update url base/;

/** How long a server may be silent. */
export const SILENCE_MS = 120_000;

const LONGEST_QUOTE = 300;

export function silenceNote(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  return `it has been silent for ${seconds} second${seconds === 1 ? "" : "s"}. Try again later.`;
}

/** Why a fetch failed and what to do about it, with no credentials. */
export function causeOf(error: unknown, { ref, address }: Source, silenceMs = SILENCE_MS): string {
  const said = messageOf(error);
  if (/spawn git ENOENT/.test(said)) return "git is not installed. Install it, and try again.";
  if (/block timeout|Operation too slow/.test(said)) return silenceNote(silenceMs);
  if (/could not read (?:Username|Password)|Authentication failed/.test(said))
    return "it does not exist, or needs credentials that git does not have. Set up a git credential helper, or use its SSH address.";
  if (NO_SUCH_REF.test(said))
    return ref
      ? `it has no branch, tag or commit "${ref}".`
      : "it is no git repository, or has no default branch. Check the address, or name a branch with #ref.";

  const complaint = said.split(/[\r\n]/).find((line) => /^(?:fatal|error|ssh):|denied|failed/i.test(line));
  const text = (complaint ?? said).replace(/^(?:fatal|error): /, "").trim();
  // A server may quote a password outside of any URL.
  const password = /^https?:\/\/(?:[^/]*:)?([^/:]{4,})@/.exec(address)?.[1];
  const safe = maskSecrets(withoutCredentials(password ? text.replaceAll(password, "…") : text));
  const remedy = complaint ? ". Check the address, and that `git clone` works on it here." : "";
  return (complaint ? safe.replace(/\.$/, "") : safe).slice(0, LONGEST_QUOTE) + remedy;
}
