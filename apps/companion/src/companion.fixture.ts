import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { User } from "@metier/testkit";
import { expect, onTestFinished } from "vitest";
import type { FeedEvent } from "./feed.ts";

export const COMPANION_BIN = fileURLToPath(new URL("../bin/metier-companion.mjs", import.meta.url));

export const SOON = { timeout: 30_000 };

/** A PNG of one pixel. */
export const PICTURE = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** Starts the built binary as this user, in their project unless `args` is given. */
export async function launch(user: User, env = {}, args = ["--workspace", user.project]) {
  const child = spawn(process.execPath, [COMPANION_BIN, "--no-open", "--port", "0", ...args], {
    cwd: user.home,
    env: { ...user.env, ...env },
  });
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const exited = once(child, "close");
  const stop = async (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    await exited;
    return child.exitCode;
  };
  onTestFinished(() => stop());
  const [address] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then(() => Promise.reject(new Error(stderr))),
  ]);
  const { origin, port, searchParams } = new URL(address);
  const token = searchParams.get("token");

  /** A GET, or with a body a POST. */
  const request = (path: string, body?: object) =>
    fetch(`${origin}/api${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
  const api = async (path: string, body?: object) => (await request(path, body)).json();
  /** A chat, once its turn has ended or waits for a person. */
  const settled = async (id: string) => {
    await expect
      .poll(() => api(`/chats/${id}`), SOON)
      .toSatisfy(({ running, approvals }) => !running || approvals.length > 0);
    return api(`/chats/${id}`);
  };
  /** Plans a change and applies it. Resolves to the plan. */
  const change = async (asked: object) => {
    const plan = await api("/plans", asked);
    expect(await api(`/plans/${plan.planId}/apply`, {}), JSON.stringify(plan)).toEqual({});
    return plan;
  };
  /** Reads the feed as a page does. Resolves, after the first event, to a list that grows. */
  const listen = async () => {
    const events: FeedEvent[] = [];
    createInterface(Readable.from((await request("/events")).body ?? []))
      .on("line", (line) => line.startsWith("data: ") && events.push(JSON.parse(line.slice(6))))
      .on("error", () => {});
    await expect.poll(() => events.length, SOON).toBeGreaterThan(0);
    return events;
  };
  return { address, origin, port, token, request, api, settled, change, listen, stop, printed: () => stderr };
}
