import type { ChangeResult, SkillDiff, SkillHistory, VersionInfo } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { ago, shortPath } from "../terminal/text.ts";
import { verdictOrigin } from "../verify/figures.ts";

type AppliedChange = ChangeResult["skills"][number];

export function renderUnchanged({ id, status, removed }: AppliedChange): string {
  return `Nothing to do: ${id} is already ${removed ? "removed" : status === "trial" ? "that trial" : "promoted"}.`;
}

export function renderApplied({ id, scope, version, status, removed }: AppliedChange): string {
  const now = removed ? "removed" : status === "trial" ? "a trial" : "promoted";
  // The id alone means the skill in use, which may be one that this one hid, or is hidden by.
  const which = removed || scope !== "project" ? ` --scope ${scope}` : "";
  const undo = color.dim(`To undo: metier skill revert ${id} --to ${version - 1}${which}`);
  return `${id} is ${now}, as version ${version}.${version > 1 ? ` ${undo}` : ""}`;
}

export function renderHistory({
  id,
  path,
  present,
  status,
  unrecorded,
  verdict,
  versions,
}: SkillHistory): string[] {
  const rows = versions.map((each) => [
    String(each.version),
    each.removed ? color.dim("removed") : paint(each.status),
    each.author,
    ago(each.createdAt),
    each.removed ? "" : color.dim(each.digest.slice(7, 15)),
    describeVersion(each) + (each.accepted ? ", its block accepted" : ""),
  ]);
  const pending = `${versions.length > 0 ? "The disk has changed since the last version" : "No version yet"}. What is there is recorded when it is next loaded or changed.`;
  return [
    `${color.bold(id)}  ${present ? paint(status) : "not on disk"}  ${color.dim(shortPath(path))}`,
    verdict &&
      `Verdict: ${verdict.recommendation}, ${ago(verdict.createdAt)}${verdictOrigin(verdict)}${verdict.stale ? " (stale)" : ""}`,
    rows.length > 0 && table(rows, ["VERSION", "STATUS", "AUTHOR", "WHEN", "DIGEST", "CHANGE"]),
    unrecorded && pending,
  ].flatMap((line) => line || []);
}

function describeVersion({
  action,
  version,
  removed,
  restored,
  evidence,
  source,
  commit,
}: VersionInfo): string {
  const origin = `from ${source}${commit ? ` at ${commit.slice(0, 7)}` : ""}`;
  switch (action) {
    case "edit":
      return removed ? "deleted by hand" : version === 1 ? "found on disk" : "edited on disk";
    case "write":
      return "written";
    case "install":
      return `installed${source ? ` ${origin}` : ""}`;
    case "update":
      return `updated${source ? ` ${origin}` : ""}`;
    case "sync":
      return `synced${source ? ` ${origin}` : ""}`;
    case "promote":
      if (!evidence) return "promoted without evidence";
      return `promoted on a ${evidence.stale ? "stale " : ""}verdict of "${evidence.recommendation}"`;
    case "revert":
      return `reverted to ${restored === undefined ? "before it existed" : `version ${restored}`}`;
    case "remove":
      return "removed";
  }
}

export function diffHeading({ id, from, to, files }: SkillDiff): string {
  const range = `${from === 0 ? "nothing" : `version ${from}`} to ${to === null ? "what is on disk" : `version ${to}`}`;
  return `${id}, from ${range}${files.length > 0 ? "" : ": no difference."}`;
}

function paint(status: VersionInfo["status"]): string {
  return status === "trial" ? color.yellow(status) : color.green(status);
}
