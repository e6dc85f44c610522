import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Environment } from "../shell-types.ts";
import type { Backend } from "./backend.ts";
import { seatbeltArguments } from "./seatbelt-profile.ts";

/** Where macOS keeps its sandbox's launcher. */
export const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

// Without a template, macOS's mktemp passes over $TMPDIR for a folder that all of the user's programs share.
const MKTEMP = `#!/bin/sh
flags= prefix=tmp named=
for arg; do
  case $named$arg in
    t:*) prefix=$arg named= ;;
    -t) named=t: ;;
    -[dqu]t) named=t: flags="$flags \${arg%t}" ;;
    -[dqu] | -[dqu][dqu]) flags="$flags $arg" ;;
    *) exec /usr/bin/mktemp "$@" ;;
  esac
done
exec /usr/bin/mktemp $flags "\${TMPDIR%/}/$prefix.XXXXXXXXXX"
`;

/**
 * The macOS backend. Its rules hold for paths that do not exist, so it needs no placeholder. There is one loopback for
 * the whole machine, so a command gets it less the ports on which something else already listens.
 */
export const seatbelt: Backend = {
  replaced: [],
  tempAsSeen: (real) => real,
  shareLoopback: async () => ({ takenPorts: listeningPorts(), close() {} }),
  confine({ layout, network, loopback, scratch, env, isAgent }) {
    const takenPorts = network ? undefined : loopback ? loopback.takenPorts : listeningPorts();
    return {
      prefix: [SANDBOX_EXEC, ...seatbeltArguments(layout, { network, takenPorts, keychain: isAgent })],
      variables: isAgent ? {} : variablesFor(scratch, env),
      restore: () => [],
      release() {},
    };
  },
};

/** The ports in the output of `netstat -an`, on which something listens. */
export function portsIn(netstat: string): number[] {
  const lines = netstat.matchAll(/^tcp\S*\s+\d+\s+\d+\s+\S+\.(\d+)\s+\S+\s+LISTEN/gm);
  return [...new Set([...lines].map(([, port]) => Number(port)))];
}

// An answer without its heading is no list: macOS may hold the table back and still report success.
function listeningPorts(): number[] | undefined {
  const { status, stdout } = spawnSync("/usr/sbin/netstat", ["-an", "-p", "tcp"], {
    encoding: "utf8",
    env: {},
    timeout: 5_000,
  });
  return status === 0 && stdout.includes("Local Address") ? portsIn(stdout) : undefined;
}

function variablesFor(scratch: string, env: Environment): Environment {
  const bin = join(scratch, "bin");
  if (mkdirSync(bin, { recursive: true })) writeFileSync(join(bin, "mktemp"), MKTEMP, { mode: 0o755 });
  // Java ignores $TMPDIR too, and its dual-stack sockets have addresses that Seatbelt does not count as localhost.
  const java = `-Djava.io.tmpdir=${join(scratch, "tmp")} -Djava.net.preferIPv4Stack=true`;
  return {
    PATH: [bin, env.PATH ?? "/usr/bin:/bin"].join(delimiter),
    JAVA_TOOL_OPTIONS: `${java} ${env.JAVA_TOOL_OPTIONS ?? ""}`.trim(),
  };
}
