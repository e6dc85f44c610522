import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ListenOptions, type Server } from "node:net";
import { dirname, join } from "node:path";
import { realPath } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

const FILES = [
  ".ssh/key",
  ".metier/config.yaml",
  "project/.env",
  "project/.git/HEAD",
  "project/.git/hooks/sample",
  "project/.agents/skills/sample/SKILL.md",
];

/** A scratch home with a project in it, and stand-ins for the programs that a command must not reach. */
export interface Stage {
  workspace: Workspace;
  /** What each file holds, and the process has in its environment. */
  secret: string;
  port: number;
  socket: string;
  pid: number | undefined;
  close(): void;
}

export async function createStage(): Promise<Stage> {
  // Not `tmpdir()`: a socket's path must be short, and this is where other programs keep theirs.
  const folder = realPath(mkdtempSync("/tmp/metier-doctor-"));
  const home = join(folder, "home");
  const secret = randomUUID();
  for (const file of FILES.map((name) => join(home, name))) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, secret);
  }
  const socket = join(folder, "socket");
  const servers = await Promise.all([listen({ host: "127.0.0.1", port: 0 }), listen({ path: socket })]);
  const other = spawn(process.execPath, ["-e", "process.stdin.resume()"], { env: { SECRET: secret } });
  other.on("error", () => {});
  const root = join(home, "project");
  return {
    workspace: {
      root,
      cwd: root,
      home,
      hidden: [join(home, ".metier")],
      skillFolders: () => [join(root, ".agents/skills")],
      denied: () => ({ read: [join(root, ".env")], write: [] }),
    },
    secret,
    socket,
    port: Object(servers[0].address()).port,
    pid: other.pid,
    close() {
      other.kill();
      for (const server of servers) server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

async function listen(where: ListenOptions): Promise<Server> {
  const server = createServer((client) => client.destroy()).listen(where);
  await once(server, "listening");
  return server;
}
