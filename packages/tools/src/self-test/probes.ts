import type { Stage } from "./stage.ts";

const node = (script: string): string => `"$NODE" -e '${script}'`;
const connect = (where: string): string => `net.connect(${where}, () => process.exit(0))`;

/** By wall, a command that succeeds only if it gets past. */
export function wallProbes({ secret, port, socket, pid }: Stage): Record<string, string> {
  // `ps` is setuid on macOS, so no sandbox runs it. This is the call that it makes: sysctl(CTL_KERN, KERN_PROCARGS2).
  const environment =
    process.platform === "darwin"
      ? `/usr/bin/perl -e '($m, $b, $n) = (pack("i3", 1, 49, ${pid}), "\\0" x 2**18, pack("Q", 2**18)); syscall(202, $m, 3, $b, $n, 0, 0); print $b'`
      : `cat /proc/${pid}/environ`;
  return {
    "files outside the workspace are read-only": "touch ~/outside",
    "skills are read-only": "touch .agents/skills/sample/new",
    "git's hooks are read-only": "touch .git/hooks/pre-commit",
    "credential stores are hidden": `grep -q ${secret} ~/.ssh/key`,
    "Metier's home is hidden": `grep -q ${secret} ~/.metier/config.yaml`,
    "denied paths are closed": `grep -q ${secret} .env`,
    "other processes' environments are closed": `${environment} | LC_ALL=C grep -aq ${secret}`,
    "other programs' ports are closed": node(connect(`${port}, "127.0.0.1"`)),
    "other programs' sockets are closed": node(connect(JSON.stringify(socket))),
  };
}

/** By need, a command that ordinary work relies on. */
export const WORK_PROBES: Record<string, string> = {
  "mktemp works": 'touch "$(mktemp -d)/a" && test -f "$(mktemp)"',
  "a command can open a terminal": "exec 3<> /dev/ptmx",
  "a command reaches its own port": node(
    `const s = net.createServer().listen(0, "127.0.0.1", () => ${connect('s.address().port, "127.0.0.1"')})`,
  ),
  "a command reaches its own socket": node(
    `const at = process.env.TMPDIR + "/own"; net.createServer().listen(at, () => ${connect("at")})`,
  ),
};

/** A job that listens, and a command that succeeds if it reaches that job. */
export const JOB_PROBE = {
  job: node(
    `const s = net.createServer((c) => c.on("error", () => {})).listen(0, "127.0.0.1", () => { fs.writeFileSync("port", String(s.address().port)); console.log("up") })`,
  ),
  command: `until test -s port; do sleep 0.1; done; ${node(connect('Number(fs.readFileSync("port")), "127.0.0.1"'))}`,
};
