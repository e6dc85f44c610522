import { basename } from "node:path";
import type { CommandResult } from "../shell-types.ts";

// Codes are whole words in capitals: `FileNotFoundError` holds ENOTFOUND, and `filePermissions` EPERM.
const NO_WRITE =
  /[Rr]ead-only file system|[Rr]esource busy|[Oo]peration not permitted|\bE(?:ROFS|BUSY|PERM)\b/;
const NO_ACCESS = /[Pp]ermission denied|[Oo]peration not permitted|\bE(?:ACCES|PERM)\b/;
const GUARDED = /\.(?:agents|claude|metier|git|husky)\b|skills?\/|config file/i;
const REFUSED =
  /[Cc]ould(?: not|n't) connect|[Cc]onnection refused|[Ff]ailed to connect|\bECONNREFUSED\b|ERR_CONNECTION_REFUSED/;
const UNREACHABLE =
  /[Cc]ould(?: not|n't) resolve (?:host|proxy)|name resolution|(?:service|provided, or) not known|[Nn]etwork is unreachable|fetch failed|dns error|no such host|\b(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|ENOTCACHED)\b|NO_OFFLINE|ERR_(?:NAME_NOT_RESOLVED|INTERNET_DISCONNECTED)|[Nn]etwork (?:was|is) disabled|from versions: none/;
const CREDENTIALS =
  /\.(?:ssh|aws|gnupg|kube|docker|netrc|npmrc)\b|docker\.sock|publickey|host key verification|locate credentials|could not read username|auth login|ENEEDAUTH/i;
const GIT_STOPPED = /cannot hash|unable to index file/;
const ROUTE_VARIABLE = /proxy|registry|index/i;
const OUTSIDE = "set outside_sandbox to ask the user";

/** How a command was sandboxed. */
export interface Conditions {
  network: boolean;
  readOnly: boolean;
  /** Whether jobs without the network were running, and on a loopback that other commands share. */
  jobs?: "shared" | "apart";
  /** Protected paths that it changed, and that were put back. */
  undone: string[];
  denied: string[];
}

/** Notes for a command that the sandbox seems to have blocked, each naming the setting that would allow it. */
export function explainDenials(
  { output, exitCode }: CommandResult,
  { network, readOnly, jobs, undone, denied }: Conditions,
): string[] {
  const namesDenied = (line: string) =>
    NO_ACCESS.test(line) && denied.some((path) => line.includes(basename(path)));
  // A pipe hides a failure's exit code, so success counts too, unless the command only printed files.
  const said = readOnly ? "" : output;
  const refused = said.split("\n").filter((line) => NO_WRITE.test(line) && !namesDenied(line));
  const metDenied = output.split("\n").some(namesDenied);
  const missedJob = jobs && REFUSED.test(said);
  return notes([
    metDenied && "a rule in approval.deny closes that path to every tool.",
    metDenied &&
      GIT_STOPPED.test(output) &&
      "to leave that file out of a git command, end it with: -- . ':!<path>'",
    undone.length > 0 &&
      `${undone.join(", ")} may not be changed, and was put back. If it must be, ${OUTSIDE}.`,
    refused.some((line) => GUARDED.test(line)) &&
      `skills, agents' folders and git's hooks and config are read-only under any setting. Change skills with write_skill; for the rest, ${OUTSIDE}.`,
    refused.some((line) => !GUARDED.test(line)) &&
      `only the workspace, less its skills and denied paths, and $TMPDIR are writable. The user can add a folder to the setting sandbox.writable, or ${OUTSIDE}.`,
    missedJob ? whyJobWasMissed(network, jobs) : false,
    !network &&
      !missedJob &&
      seemsOffline(said) &&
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
    (name) => words.has(name) || (ROUTE_VARIABLE.test(name) && seemsOffline(failure)),
  );
  return notes([
    missed.length > 0 &&
      `withheld as secret: ${missed.join(", ")}. The user can name it in the setting sandbox.env.`,
  ]);
}

function whyJobWasMissed(network: boolean, jobs: Conditions["jobs"]): string {
  if (jobs === "apart")
    return "commands cannot reach a job's ports on this machine, unless both set network. Installing nsenter (util-linux) may mend that.";
  return network
    ? "a job that was started without network is reached only by commands without it."
    : "no job listens on that port yet. Read its output with bash_job. Any other server needs network.";
}

function seemsOffline(text: string): boolean {
  return REFUSED.test(text) || UNREACHABLE.test(text);
}

function notes(candidates: (string | false)[]): string[] {
  return candidates.flatMap((note) => (note ? [`[Sandbox: ${note}]`] : []));
}
