// A process that makes one change, for the tests that race it, kill it, or deny it room. Its job is its argument.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { describeError } from "@metier/core";
import { openDatabase } from "@metier/store";
import { openContext } from "../context.ts";
import { planAgentWrite } from "./agent-write.ts";
import { createChanges } from "./changes.ts";
import { planChange } from "./plan.ts";
import { installRequest, writeSkill } from "./requests.fixture.ts";

export interface Job {
  action: "write" | "install" | "revert" | "recover";
  /** One change for each. The files follow from the text. */
  texts?: string[];
  /** Sends itself SIGKILL just before this call, counted from 1, that changes the file system. */
  dieAt?: number;
  /** Gives up root, whom no permission stops, once every module is loaded. */
  uid?: number;
  /** Adds a file of this many bytes. */
  ballast?: number;
}

const CHANGING = [
  "mkdirSync",
  "writeFileSync",
  "copyFileSync",
  "renameSync",
  "unlinkSync",
  "rmdirSync",
  "symlinkSync",
  "rmSync",
] as const;

const job: Job = JSON.parse(process.argv[2] ?? "");
const context = openContext({});

function filesFor(text: string): Record<string, string> {
  const parts = Array.from({ length: 4 }, (_, index) => [
    [`shared/${index}.md`, text],
    [`${text}/${index}.md`, text],
  ]);
  return Object.fromEntries([
    ...parts.flat(),
    ...(job.ballast ? [["z.txt", "ballast\n".repeat(job.ballast / 8)]] : []),
  ]);
}

async function planned(text: string): Promise<() => Promise<unknown>> {
  if (job.action === "recover") return () => context.storage.recover();
  if (job.action === "revert") return (await createChanges(context).planRevert("notes")).apply;
  if (job.action === "install") {
    const main = `---\nname: notes\ndescription: For notes.\n---\n${text}\n`;
    return (
      await planChange(context, await installRequest(context, text, { "SKILL.md": main, ...filesFor(text) }))
    ).apply;
  }
  const dropped = Object.keys(filesFor(text === "a" ? "b" : "a")).map((path) => [path, null]);
  const files = { ...Object.fromEntries(dropped), ...filesFor(text) };
  const input = { name: "notes", description: "For notes.", body: text, files };
  const plan = await planAgentWrite(context, input);
  if (plan.needsPerson) throw new Error("A grant would not cover this plan.");
  return () => writeSkill(context, input, plan);
}

let calls = 0;
function countCalls(): void {
  // Node takes the functions for recursive removal at its first use. Taken now, their calls stay out of the count.
  fs.rmSync("nothing", { recursive: true, force: true });
  for (const name of CHANGING) {
    const original = fs[name];
    Reflect.set(fs, name, (...args: unknown[]) => {
      if (++calls === job.dieAt) process.kill(process.pid, "SIGKILL");
      return Reflect.apply(original, fs, args);
    });
  }
  syncBuiltinESMExports();
}

try {
  if (job.uid !== undefined) {
    (await openDatabase(":memory:")).close();
    process.setuid?.(job.uid);
  }
  let ms = 0;
  for (const [index, text] of (job.texts ?? [""]).entries()) {
    const apply = await planned(text);
    if (index === 0) countCalls();
    fs.writeSync(1, "applying\n");
    const start = performance.now();
    await apply();
    ms = performance.now() - start;
  }
  console.log(JSON.stringify({ calls, ms }));
} catch (error) {
  console.log(JSON.stringify({ error: describeError(error) }));
}
