import { join } from "node:path";
import { type Access, accessAt } from "../workspace/access.ts";
import type { Backend, Layout } from "./backend.ts";

/** Where macOS keeps its sandbox's launcher. */
export const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

// Services are named one by one: the keychain, the pasteboard and whatever launches programs are left out.
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow file-read*)
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.logd"))`;

const NETWORK = `(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.networkd")
  (global-name "com.apple.trustd.agent"))`;

const KEYCHAIN = `(allow mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))`;

const RULES: Record<Access, (filter: string) => string> = {
  write: (filter) => `(allow file-read-data file-write* ${filter})`,
  read: (filter) => `(allow file-read-data ${filter}) (deny file-write* ${filter})`,
  // Names stay visible, since paths to the skills inside a hidden folder must still resolve.
  none: (filter) => `(deny file-read-data file-write* ${filter})`,
};

/** The macOS backend. Its rules hold for paths that do not exist, so it needs no placeholder. */
export const seatbelt: Backend = {
  replaced: [],
  confine: ({ layout, network, scratch, isAgent }) => ({
    prefix: [SANDBOX_EXEC, ...seatbeltArguments(layout, network, isAgent)],
    temp: join(scratch, "tmp"),
    release: () => [],
  }),
};

/** The profile, in which the last matching rule wins. Paths go in as parameters, so none can alter it. */
export function seatbeltArguments(
  { rules, pinned, links }: Layout,
  network: boolean,
  keychain = false,
): string[] {
  const paths: string[] = [];
  const parameter = (path: string) => `(param "P${paths.push(path) - 1}")`;
  const outermostFirst = [...rules].sort(([a], [b]) => (a < b ? -1 : 1));
  const roots = outermostFirst.filter(([, access]) => access === "write").map(([path]) => path);
  const profile = [
    BASE,
    ...(network ? [NETWORK] : []),
    ...(keychain ? [KEYCHAIN] : []),
    ...outermostFirst.map(([path, access]) => RULES[access](`(subpath ${parameter(path)})`)),
    ...[...roots, ...pinned].map((path) => `(deny file-write-unlink (literal ${parameter(path)}))`),
    ...links
      .filter((link) => accessAt(rules, link) === "write")
      .map((link) => `(deny file-write* (literal ${parameter(link)}))`),
  ];
  return ["-p", profile.join("\n"), ...paths.map((path, index) => `-DP${index}=${path}`), "--"];
}
