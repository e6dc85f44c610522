import type { CommandResult } from "../shell-types.ts";
import { isReadOnlyCommand } from "./read-only-command.ts";

const NO_WRITE = /read-only file system|EROFS|resource busy|EBUSY|operation not permitted|EPERM/i;
const GUARDED = /\.(?:agents|claude|metier|git|husky)\b|skills?\/|config file/i;
const NO_NETWORK =
  /could(?: not|n't) (?:resolve|connect)|name resolution|not known|network is unreachable|connection refused|failed to connect|fetch failed|dns error|no such host|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|ENOTCACHED|NO_OFFLINE|network (?:was|is) disabled|from versions: none/i;
const CREDENTIALS =
  /\.(?:ssh|aws|gnupg|kube|docker|netrc|npmrc)\b|docker\.sock|publickey|host key verification|locate credentials|could not read username|auth login|ENEEDAUTH/i;
const ROUTE_VARIABLE = /proxy|registry|index/i;
const OUTSIDE = "set outside_sandbox to ask the user";

/** Notes for a command that the sandbox seems to have blocked, each naming the setting that would allow it. */
export function explainDenials(
  command: string,
  { output, exitCode }: CommandResult,
  { network, undone }: { network: boolean; undone: string[] },
): string[] {
  // A pipe hides a failure's exit code, so success counts too, unless the command only printed a file.
  const said = exitCode === 0 && isReadOnlyCommand(command) ? "" : output;
  const refused = said.split("\n").filter((line) => NO_WRITE.test(line));
  return notes([
    undone.length > 0 &&
      `${undone.join(", ")} may not be changed, and was put back. If it must be, ${OUTSIDE}.`,
    refused.some((line) => GUARDED.test(line)) &&
      `skills, agents' folders and git's hooks and config are read-only under any setting. Change skills with write_skill; for the rest, ${OUTSIDE}.`,
    refused.some((line) => !GUARDED.test(line)) &&
      `only the workspace, less its skills, and $TMPDIR are writable. The user can add a folder to the setting sandbox.writable, or ${OUTSIDE}.`,
    !network &&
      NO_NETWORK.test(said) &&
      "the network is off. Set network to ask for it, or the user can turn on the setting sandbox.network.",
    exitCode !== 0 &&
      CREDENTIALS.test(said) &&
      `credential stores and services' sockets are hidden. The user can name one in the setting sandbox.writable, or ${OUTSIDE}.`,
  ]);
}

/** A note for a command that seems to have missed one of the `withheld` variables. */
export function explainWithheld(
  command: string,
  { output, exitCode }: CommandResult,
  withheld: string[],
): string[] {
  const failure = exitCode === 0 ? "" : output;
  const words = new Set(`${command} ${failure}`.match(/\w+/g));
  const missed = withheld.filter(
    (name) => words.has(name) || (ROUTE_VARIABLE.test(name) && NO_NETWORK.test(failure)),
  );
  return notes([
    missed.length > 0 &&
      `withheld as secret: ${missed.join(", ")}. The user can name it in the setting sandbox.env.`,
  ]);
}

function notes(candidates: (string | false)[]): string[] {
  return candidates.flatMap((note) => (note ? [`[Sandbox: ${note}]`] : []));
}
