import { mkdirSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Access, accessAt, type Rules } from "../workspace/access.ts";
import { entryAt, realPath, selfAndAncestors } from "../workspace/paths.ts";
import type { Backend, ConfineOptions } from "./backend.ts";
import { gitSettings } from "./git-settings.ts";
import { lockedLike, SIZE_AND_TIME_ONLY } from "./locked.ts";
import { createPlaceholders, isVacant } from "./placeholders.ts";
import { sharedNetwork } from "./shared-network.ts";
import { snapshotEntries } from "./undo.ts";

/** New namespaces of every kind, and no capability even for root. */
export const ISOLATION = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"];
/** Keeps a command from making namespaces of its own. Needs bubblewrap 0.8. */
export const NO_NESTING = ["--unshare-user", "--disable-userns"];
// Root cannot make a user namespace once it has no capability, so it goes by another user's number.
const ALLOW_NESTING = process.getuid?.() === 0 ? ["--unshare-user", "--uid", "65534"] : [];

const TMP = "/tmp";
// Sockets work on a read-only mount, and these folders hold the ones that run things: Docker, D-Bus, tmux,
// and under WSL the one that starts Windows programs.
const SHARED = [TMP, "/var/tmp", "/run", "/var/run"];
// Root owns these, and needs no capability to write to them.
const KERNEL_SETTINGS = ["/proc/sys", "/proc/sysrq-trigger"];

/** The Linux backend. */
export function bubblewrap(program: string, forbidsNesting: boolean, nsenter: string | undefined): Backend {
  return {
    replaced: SHARED.map(realPath).filter(entryAt),
    tempAsSeen: () => TMP,
    shareLoopback: async () => (nsenter ? sharedNetwork(program, nsenter) : undefined),
    confine(command) {
      const { guards, links, rules } = command.layout;
      const vacate = createPlaceholders(guards.filter(({ isFile }) => !isFile).map(({ path }) => path));
      // Nothing can be mounted on a link or on a missing file, so a change to those is undone afterwards.
      const restore = snapshotEntries([
        ...links.filter((link) => accessAt(rules, dirname(link)) === "write"),
        ...guards.map(({ path }) => path).filter((path) => !entryAt(path)),
      ]);
      const enter = command.network ? undefined : command.loopback?.enter?.();
      const network = command.network || enter ? ["--share-net"] : [];
      const nesting = command.isAgent ? ALLOW_NESTING : forbidsNesting ? NO_NESTING : [];
      const options = [...ISOLATION, ...nesting, ...network];
      return {
        prefix: [
          ...(enter ?? []),
          program,
          ...options,
          ...mounts(command, nesting === NO_NESTING),
          "--chdir",
          command.cwd,
          "--",
        ],
        variables: command.layout.tracksDenied ? gitSettings(command.env, SIZE_AND_TIME_ONLY) : {},
        restore,
        release: vacate,
      };
    },
  };
}

function mounts({ layout, scratch }: ConfineOptions, forbidsNesting: boolean): string[] {
  const rules: Rules = new Map(
    [...layout.rules].filter(([path]) => entryAt(path)?.isSymbolicLink() === false),
  );
  const temp = join(scratch, "tmp");
  rules.delete(temp);
  const links = layout.links.filter((link) => accessAt(rules, dirname(link)) === "none");
  const hasOwnTmp = rules.get(TMP) === "none";
  if (hasOwnTmp) anchorInTemp(rules, links, temp);

  const sealed: string[] = [];
  const mount = (path: string, access: Access): string[] => {
    if (path === TMP && hasOwnTmp) return ["--bind", temp, TMP];
    if (access === "read") return ["--ro-bind", isVacant(path) ? ignoredFolder(scratch) : path, path];
    if (access === "write") {
      const pins = layout.pinned.filter(
        (pin) => selfAndAncestors(pin).find((step) => rules.has(step)) === path,
      );
      // A mount point cannot be renamed even once it is covered, and covering it lets files move across it.
      // A command that may make its own namespaces could shed covered mounts, so then they stay on top.
      const cover = pins.length > 0 && forbidsNesting ? [path] : [];
      return [path, ...pins.sort(), ...cover].flatMap((folder) => ["--bind", folder, folder]);
    }
    if (layout.denied.includes(path)) return ["--ro-bind", lockedLike(path, scratch), path];
    if (!entryAt(path)?.isDirectory()) return ["--ro-bind", join(scratch, "empty"), path];
    sealed.push(path);
    return ["--tmpfs", path];
  };
  const below = [...rules].filter(([path]) => path !== "/").sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    ...mount("/", rules.get("/") ?? "read"),
    ...["--dev", "/dev", "--proc", "/proc"],
    ...KERNEL_SETTINGS.flatMap((path) => ["--ro-bind-try", path, path]),
    ...below.flatMap(([path, access]) => mount(path, access)),
    ...links.flatMap((link) => ["--symlink", readlinkSync(link), link]),
    ...sealed.flatMap((path) => ["--remount-ro", path]),
  ];
}

// Shown in a placeholder's stead, which `git clean` and `git stash -u` would otherwise fail to remove.
function ignoredFolder(scratch: string): string {
  const folder = join(scratch, "ignored");
  if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, ".gitignore"), "*\n");
  return folder;
}

// The sandbox's /tmp lasts between commands. Whatever is shown inside it gets a mount at its top, cleared of
// any link, so that no command can redirect the mounts of the next.
function anchorInTemp(rules: Rules, links: string[], temp: string): void {
  for (const path of [...rules.keys(), ...links]) {
    const top = selfAndAncestors(path).find((step) => dirname(step) === TMP);
    if (!top) continue;
    if (!rules.has(top) && top !== path) rules.set(top, "none");
    const spot = join(temp, top.slice(TMP.length));
    if (entryAt(spot)?.isSymbolicLink()) rmSync(spot);
  }
}
