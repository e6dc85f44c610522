import { execSync } from "node:child_process";
import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import { expect, it } from "vitest";
import { setUp } from "../tools.fixture.ts";
import { cacheVariables } from "./caches.ts";
import { planLayout } from "./layout.ts";
import { portsIn, seatbelt } from "./seatbelt.ts";
import { seatbeltArguments } from "./seatbelt-profile.ts";

// These tests read the profile that is generated. They do not run it.
async function profileFor(network: boolean, root = "project") {
  const { workspace, home } = setUp(
    { ".ssh/id": "", ".metier/skills/a/SKILL.md": "", [`${root}/lib/skill/SKILL.md`]: "" },
    { root, skills: [`${root}/lib/skill`], links: { [`${root}/.claude`]: `${root}/shared` } },
  );
  const layout = await planLayout(workspace, { own: [], widened: [], replaced: [], needed: [] });
  const [, profile = "", ...rest] = seatbeltArguments(layout, { network, takenPorts: [5432] });
  const pathOf = (name: string) =>
    rest.find((arg) => arg.startsWith(`-D${name}=`))?.replace(`-D${name}=${home}`, "~");
  return { profile, filled: profile.replace(/\(param "(\w+)"\)/g, (_, name) => String(pathOf(name))) };
}

it("denies by default and puts each nearer rule after the wider one", async () => {
  const { filled } = await profileFor(false);
  const inOrder = (...rules: string[]) => {
    const places = rules.map((rule) => filled.indexOf(rule));
    expect(places).not.toContain(-1);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
  };
  for (const guarded of [
    ".agents",
    ".metier",
    "shared",
    ".git/hooks",
    ".git/config",
    ".git/commondir",
    "lib/skill",
  ])
    inOrder(
      "(deny default)",
      "file-write* (subpath ~/project))",
      `(deny file-write* (subpath ~/project/${guarded}))`,
    );
  inOrder("(allow file-read*)", "(deny file-read-data file-write* (subpath ~/.ssh))");
  inOrder(
    "(deny file-read-data file-write* (subpath ~/.metier))",
    "(allow file-read-data (subpath ~/.metier/skills))",
  );
  for (const parent of ["project", "project/.git", "project/lib"])
    expect(filled).toContain(`(deny file-write-unlink (literal ~/${parent}))`);
  expect(filled).toContain("(deny file-write* (literal ~/project/.claude))");
});

it("allows the network only when asked", async () => {
  const { filled } = await profileFor(false);
  expect(filled.match(/\(\w+ network-outbound \(remote ip.*/g)).toEqual([
    '(allow network-outbound (remote ip "localhost:*"))',
    '(deny network-outbound (remote ip "localhost:5432"))',
  ]);
  expect(filled.match(/allow network-outbound \(remote unix-socket [^)]*/g)).toEqual([
    "allow network-outbound (remote unix-socket (subpath ~/project",
  ]);
  expect(filled).not.toMatch(/SecurityServer|mDNSResponder/);
  expect((await profileFor(true)).profile).toContain("(allow network-outbound (remote ip)");
});

it("keeps paths out of the profile's text", async () => {
  const { profile } = await profileFor(true, 'my "odd" (folder');
  expect(profile).not.toContain("odd");
  expect(profile.split("(").length).toBe(profile.split(")").length);
});

it("closes both ways to another process's environment", async () => {
  const { profile } = await profileFor(true);
  expect(profile).toMatch(/\(deny process-info\*\)\n\(deny process-info-pidinfo\)/);
  for (const rule of profile.match(/\(allow .*process-info.*/g) ?? []) expect(rule).toContain("same-sandbox");
  expect(profile.match(/sysctl-read.{13}/g)).toEqual(["sysctl-read (sysctl-name"]);
  const prefixes = [...profile.matchAll(/sysctl-name-prefix "(.*?)"/g)].map(([, prefix = ""]) => prefix);
  expect(prefixes.filter((prefix) => "kern.procargs2".startsWith(prefix))).toEqual([]);
});

it("finds the ports that are taken, and keeps loopback closed if it cannot", () => {
  const netstat = `Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp46      0      0  *.7000                 *.*                    LISTEN
tcp4       0      0  127.0.0.1.50123        127.0.0.1.5432         ESTABLISHED`;
  expect(portsIn(netstat)).toEqual([5432, 7000]);
  expect(seatbeltArguments({ rules: new Map(), pinned: [], links: [] }, {})[1]).not.toContain("network");
});

it.each([
  ["mktemp -d", /tmp\/tmp\.\w{10}$/],
  ["mktemp -dt 'my app'", /tmp\/my app\.\w{10}$/],
  ["mktemp -t app -d", /tmp\/app\.\w{10}$/],
  ["mktemp -d own.XXXXXX", /^own\.\w{6}$/],
])("points %s at the sandbox's temporary folder", (command, made) => {
  const scratch = scratchFolder({ "tmp/a": "" });
  const layout = { rules: new Map(), pinned: [], links: [], guards: [], denied: [] };
  const { variables } = seatbelt.confine({ layout, cwd: scratch, network: true, scratch, env: {} });
  const env = { ...variables, TMPDIR: join(scratch, "tmp") };
  const script = `made=$(${command}) && test -d "$made" && printf %s "$made"`;
  expect(execSync(script, { cwd: scratch, env, encoding: "utf8" })).toMatch(made);
});

it("looks for Playwright's browsers where macOS keeps them", () => {
  const HOME = scratchFolder({ "Library/Caches/ms-playwright/a": "" });
  expect(cacheVariables("/cache", { HOME }, "darwin").PLAYWRIGHT_BROWSERS_PATH).toBe(
    join(HOME, "Library/Caches/ms-playwright"),
  );
});
