// A sample is a home folder with one project in it, `shop`.
import { join } from "node:path";
import { createRuntime } from "../../packages/sdk/dist/index.js";
import { newModel } from "./model.mjs";

/** Where a committed sample says that it is. */
export const NEUTRAL_HOME = "/home/user";

export const envOf = (home) => ({ HOME: home, PATH: process.env.PATH });

const deploy = {
  name: "deploy",
  description: "Deploy the shop.",
  parameters: { type: "object" },
  plan: async () => ({
    riskLevel: "DESTRUCTIVE",
    preview: { summary: "Deploy" },
    run: async () => ({ content: "Deployed." }),
  }),
};

/** The built sdk in a sample's project, with the model that it talks to and the warnings that it gives. */
export async function openRuntime(home) {
  const [model, warnings] = [newModel(), []];
  const runtime = await createRuntime({
    cwd: join(home, "shop"),
    env: envOf(home),
    model,
    tools: ["skill", "write_skill", "read_file", "write_file", "task", deploy],
    systemPrompt: "You help in a shop.",
    settings: { skills: { bundled: false } },
    approve: ({ tool }) => (tool === "deploy" ? { allow: true, remember: "project" } : true),
    onWarning: (message) => warnings.push(message),
  });
  return { runtime, model, warnings };
}

/** What the public API says of all that is stored. A later release may add fields to it, and change none. */
export async function readAll({ skills, changes, verifier, sessions, installer, memory, care }) {
  const all = { sessions: {}, skills: {}, installed: await installer.installed() };
  for (const { id } of await sessions.list()) all.sessions[id] = await sessions.read(id);
  for (const { id } of [...(await skills.list()).skills, ...(await changes.removed())]) {
    const history = await changes.history(id);
    const files = await Promise.all(history.versions.map(({ version }) => changes.files(id, { version })));
    all.skills[id] = { history, files };
  }
  const [{ verdictId }] = await verifier.verdicts("staging");
  all.verdict = await verifier.verdict(verdictId);
  all.transcripts = await verifier.transcripts(verdictId, all.verdict.cases[0].id);
  all.usage = (await care.stats("staging")).skills[0].versions;
  all.facts = (await memory.list({ all: true })).facts;
  return all;
}
