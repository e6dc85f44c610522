import { type Access, accessAt } from "../workspace/access.ts";
import type { Layout } from "./backend.ts";

const each = (filter: string, names: string): string =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => `(${filter} "${name}")`)
    .join(" ");

const KERNEL_FACTS = `kern.argmax kern.bootargs kern.boottime kern.hostname kern.maxfiles kern.maxfilesperproc kern.maxproc
  kern.ngroups kern.secure_kernel kern.tcsm_available kern.tcsm_enable kern.usrstack64 kern.version vm.loadavg
  security.mac.lockdown_mode_state`;
const KERNEL_FAMILIES = "hw. machdep. kern.os kern.proc.pid. kern.proc.pgrp. sysctl.proc_ net.routetable.";
// The keychain, the pasteboard and whatever launches programs are left out.
const SERVICES = `com.apple.system.opendirectoryd.libinfo com.apple.system.opendirectoryd.membership
  com.apple.system.notification_center com.apple.bsd.dirhelper com.apple.logd com.apple.system.logger
  com.apple.PowerManagement.control com.apple.fonts com.apple.FontObjectsServer`;
// Checking a certificate takes the security server too. The keychains' files stay hidden.
const NETWORK_SERVICES = `com.apple.SystemConfiguration.DNSConfiguration com.apple.SystemConfiguration.configd
  com.apple.networkd com.apple.trustd com.apple.trustd.agent com.apple.ocspd com.apple.SecurityServer`;

// Another process's environment is served both by a sysctl and as process information, which `(deny default)` does not
// cover. So sysctls are named one by one, and process information is denied in so many words.
// Java asks for the processor's type by a write, and V8 sets a flag of its own threads.
const BASE = `(version 1)
(deny default)
(deny process-info*)
(deny process-info-pidinfo)
(allow signal process-info* process-info-pidinfo mach-priv-task-port (target same-sandbox))
(allow process-exec process-fork ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(allow sysctl-read ${each("sysctl-name", KERNEL_FACTS)} ${each("sysctl-name-prefix", KERNEL_FAMILIES)})
(allow sysctl-write ${each("sysctl-name", "kern.grade_cputype kern.tcsm_enable")})
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup ${each("global-name", SERVICES)})
(allow system-socket (socket-domain AF_UNIX))
(allow file-read*)
(allow file-write-data file-ioctl ${each("literal", "/dev/null /dev/zero /dev/dtracehelper")} (subpath "/dev/fd"))`;

// The extension marks the terminals that the command opened itself, so the user's own stay closed.
const TERMINALS = `(deny file-read-data (regex #"^/dev/ttys"))
(allow file-write* file-ioctl (literal "/dev/ptmx"))
(allow file-read-data file-write* file-ioctl (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))`;

const LOOPBACK = `(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`;

const NETWORK = `(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup ${each("global-name", NETWORK_SERVICES)})`;

const KEYCHAIN = `(allow mach-lookup ${each("global-name", "com.apple.SecurityServer com.apple.securityd.xpc")})`;

const sockets = (verb: string, filter: string): string =>
  `(${verb} network-bind network-inbound (local unix-socket ${filter})) (${verb} network-outbound (remote unix-socket ${filter}))`;

const RULES: Record<Access, (filter: string) => string> = {
  write: (filter) => `(allow file-read-data file-write* ${filter}) ${sockets("allow", filter)}`,
  read: (filter) => `(allow file-read-data ${filter}) (deny file-write* ${filter})`,
  // Names stay visible, since paths to the skills inside a hidden folder must still resolve.
  none: (filter) => `(deny file-read-data file-write* ${filter}) ${sockets("deny", filter)}`,
};

/** What a command may reach beside files. */
export interface Reach {
  network?: boolean;
  /** Without the network, opens loopback but for these ports. If they are not known, it stays closed. */
  takenPorts?: number[];
  keychain?: boolean;
}

/** The profile, in which the last matching rule wins. Paths go in as parameters, so none can alter it. */
export function seatbeltArguments(
  { rules, pinned, links }: Pick<Layout, "rules" | "pinned" | "links">,
  { network, takenPorts, keychain }: Reach,
): string[] {
  const paths: string[] = [];
  const parameter = (path: string) => `(param "P${paths.push(path) - 1}")`;
  const outermostFirst = [...rules].sort(([a], [b]) => (a < b ? -1 : 1));
  const roots = outermostFirst.filter(([, access]) => access === "write").map(([path]) => path);
  const loopback = takenPorts
    ? [LOOPBACK, ...takenPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`)]
    : [];
  const profile = [
    BASE,
    TERMINALS,
    ...(network ? [NETWORK] : loopback),
    ...(keychain ? [KEYCHAIN] : []),
    ...outermostFirst.map(([path, access]) => RULES[access](`(subpath ${parameter(path)})`)),
    ...[...roots, ...pinned].map((path) => `(deny file-write-unlink (literal ${parameter(path)}))`),
    ...links
      .filter((link) => accessAt(rules, link) === "write")
      .map((link) => `(deny file-write* (literal ${parameter(link)}))`),
  ];
  return ["-p", profile.join("\n"), ...paths.map((path, index) => `-DP${index}=${path}`), "--"];
}
