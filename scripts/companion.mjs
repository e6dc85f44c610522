// Starts the companion for a script, and uses it through the routes that its page uses.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { root } from "./workspace.mjs";

/** The command that runs this checkout's build. */
export const BUILT_COMPANION = [process.execPath, join(root, "apps/companion/bin/metier-companion.mjs")];

/** `ready` resolves to a client once the companion listens. `ended` rejects, with its stderr, once it has exited. */
export function startCompanion([program, ...args], options) {
  const child = spawn(program, [...args, "--no-open", "--port", "0"], options);
  const errors = text(child.stderr);
  const closed = once(child, "close");
  const ended = closed.then(async () => Promise.reject(new Error(`The companion ended.\n${await errors}`)));
  const ready = Promise.race([once(createInterface(child.stdout), "line"), ended]);
  return { child, closed, ended, ready: ready.then(([address]) => clientOf(address)) };
}

function clientOf(address) {
  const { origin, searchParams } = new URL(address);
  const request = async (path, body) => {
    const response = await fetch(`${origin}/api${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${searchParams.get("token")}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response;
  };
  return {
    address,
    /** A GET, or with a body a POST. */
    api: async (path, body) => (await request(path, body)).json(),
    /** Connects to the feed, and resolves to its events. */
    listen: async () => eventsOf(Readable.fromWeb((await request("/events")).body)),
  };
}

async function* eventsOf(stream) {
  try {
    for await (const line of createInterface(stream))
      if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
  } finally {
    stream.on("error", () => {}).destroy();
  }
}
