// What a user did to leave the sample behind. Only add to it: the same tests run on the samples of all releases.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { withCompanion } from "./companion.mjs";
import { HOST, QUIRK } from "./model.mjs";
import { envOf, openRuntime } from "./sample.mjs";

const LOCAL_URL = "http://127.0.0.1:8080/v1";
// The start of a PNG file, which is not valid UTF-8.
const LOGO = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
// A whole PNG of one pixel.
const DOT = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
  "base64",
);

/** Uses Metier in the empty home folder `home`, until it has stored one of everything. */
export async function liveIn(home) {
  mkdirSync(join(home, "shop"));
  const { runtime } = await openRuntime(home);
  try {
    await configure(runtime);
    await writeAndVerify(runtime, home);
    await install(runtime, home);
    await editAndDelegate(runtime, home);
    await learn(runtime);
  } finally {
    await runtime.close();
  }
  await chooseInCompanion(home);
  const { signal, stderr } = spawnSync(process.execPath, [
    fileURLToPath(new URL("crash.mjs", import.meta.url)),
    home,
  ]);
  if (signal !== "SIGKILL") throw new Error(`The change was not interrupted. ${stderr}`);
}

async function configure({ config }) {
  await config.set("model", "local:small", "user");
  await config.set("providers.local", { baseUrl: LOCAL_URL, apiKeyEnv: "LOCAL_KEY" }, "user");
  await config.set("skills.pinned", ["staging"], "project");
  await config.set("verify.repeats", 1, "project");
  await config.trust((await config.show()).trust.digest);
}

async function writeAndVerify(runtime, home) {
  const session = await runtime.sessions.create();
  const skill = { name: "staging", description: "Use to find staging.", body: `Staging is at ${HOST}.` };
  await say(session, `Call write_skill ${JSON.stringify(skill)}`);
  await say(session, "Where is staging?");
  await say(session, "Call deploy {}");
  await session.compact();
  await say(session, "Thank you.");
  await session.close();

  await (await runtime.verifier.draft("staging", { count: 6 })).apply();
  const queries = [
    { query: "Where is staging?", should_trigger: true },
    { query: "Tell a joke.", should_trigger: false },
  ];
  const files = { "evals/eval_queries.json": json(queries) };
  await (await runtime.changes.planEdit("staging", { files })).apply();
  const regression = { evals: [{ prompt: "Keep this in mind.", checks: [{ matches: "^Noted" }] }] };
  write(join(home, "shop/.metier/evals/manners.json"), json(regression));
  await runtime.verifier.verify("staging");
  await (await runtime.changes.planPromote("staging")).apply();
  await runtime.verifier.improve("staging");
}

async function install(runtime, home) {
  const upstream = join(home, "tmp/upstream");
  write(
    join(upstream, "release/SKILL.md"),
    "---\nname: release\ndescription: Use to release.\n---\nRun tag.sh.\n",
  );
  write(join(upstream, "release/tag.sh"), '#!/bin/sh\ngit tag "$1"\n', 0o755);
  write(join(upstream, "release/logo.png"), LOGO);
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Add a skill"]])
    execFileSync("git", args, { cwd: upstream, env: envOf(home), stdio: "pipe" });
  const source = await runtime.installer.fetch(pathToFileURL(upstream).href);
  await (await source.plan({ link: "claude" })).apply();
  await runtime.verifier.measure(["release"]);
}

async function editAndDelegate({ sessions }, home) {
  write(join(home, "shop/TODO.md"), "Before.\n");
  write(join(home, "shop/dot.png"), DOT);
  const session = await sessions.create();
  await say(session, "Look at this.", { files: ["dot.png"] });
  // A stopped turn leaves a line of its own in the log. It is not the last, or `learn` would wait an hour to read it.
  for await (const _event of session.send("Wait.", { signal: AbortSignal.abort() }));
  await say(session, `Call task ${JSON.stringify({ prompt: "Count the shelves." })}`);
  await say(session, `Call read_file ${JSON.stringify({ path: "TODO.md" })}`);
  await say(session, `Call write_file ${JSON.stringify({ path: "TODO.md", content: "After.\n" })}`);
  await session.close();
}

async function learn({ sessions, memory }) {
  const session = await sessions.create();
  await say(session, `Mind this. ${QUIRK}`);
  await session.close();
  await memory.learn();
  const [fact] = (await memory.list()).facts;
  await memory.confirm(fact.id);
  const mistake = await memory.add("Indent with tabs.", { topic: "style" });
  await memory.invalidate(mistake.fact.id, { reason: "We use spaces." });
}

function chooseInCompanion(home) {
  return withCompanion(home, ["--workspace", home], async (api) => {
    await api("/settings/workspace", { folder: "~/shop" });
    await api("/settings/model", { provider: "local", baseUrl: LOCAL_URL, model: "small", key: "made-up" });
  });
}

async function say(session, text, options) {
  for await (const event of session.send(text, options)) {
    if (event.type === "tool-end" && event.result.isError) throw new Error(event.result.content);
    if (event.type === "end" && event.error) throw new Error(event.error.message);
  }
}

function write(path, text, mode) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

function json(value) {
  return `${JSON.stringify(value, null, 2)}\n`;
}
