import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { entriesOf, isWithin, realPath } from "../files.ts";
import type { User } from "../user.ts";

// What agents write as they work. Some of it quotes past sessions, and so the skill and its cases.
const STATE =
  /^(?:projects|sessions?|session[-_].*|archived_sessions|history\.jsonl|file-history|todos|tasks|teams|plans|debug|logs?|memories|storage|snapshots?|shell[-_]snapshots|paste-cache|backups|statsig|telemetry|cache|state|ide|daemon.*|app-server.*|repos|\.?tmp|locks|installation_id|.*[-.]locks?|.*\.(?:sqlite|db)(?:-\w+)?)$/;
const FOLDER_VARIABLES = [
  ...["CLAUDE_CONFIG_DIR", "CODEX_HOME", "CODEX_SQLITE_HOME", "PI_CODING_AGENT_DIR"],
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"],
];

/** The sessions, logs and other state in these folders of agents. */
export function stateIn(folders: readonly string[]): string[] {
  return folders.flatMap((folder) =>
    entriesOf(folder).flatMap(({ name }) => (STATE.test(name) ? [join(folder, name)] : [])),
  );
}

/**
 * Makes a throwaway home folder below `root`, of links to the user's own files, and returns the variables that point
 * a program at it. The `opened` folders are real ones, so that what an agent adds to them is thrown away.
 * An `omitted` path is missing, or else leads to its entry in `standIns`.
 */
export function mirrorHome(
  { home, env }: User,
  root: string,
  {
    opened,
    omitted,
    standIns,
  }: { opened: readonly string[]; omitted: readonly string[]; standIns?: ReadonlyMap<string, string> },
): Record<string, string> {
  const moved = FOLDER_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]] as const] : []));
  const tops = [home, ...moved.map(([, folder]) => folder)];
  const split = [...opened, ...omitted, ...tops];

  function mirror(folder: string): void {
    mkdirSync(join(root, folder), { recursive: true });
    for (const { name } of entriesOf(folder)) {
      const path = join(folder, name);
      const standIn = standIns?.get(path);
      if (standIn) symlinkSync(standIn, join(root, path));
      if (omitted.includes(path)) continue;
      if (split.some((each) => isWithin(each, path))) mirror(path);
      else symlinkSync(realPath(path), join(root, path));
    }
  }
  for (const top of new Set(tops))
    if (!tops.some((other) => other !== top && isWithin(top, other))) mirror(top);
  for (const [, folder] of moved) mkdirSync(join(root, folder), { recursive: true });
  return Object.fromEntries(
    [["HOME", home] as const, ...moved].map(([name, folder]) => [name, join(root, folder)]),
  );
}
