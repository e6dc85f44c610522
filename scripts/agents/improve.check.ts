import { expect, test } from "vitest";
import { skillText } from "../testkit/src/index.ts";
import { startModel } from "./model.fixture.ts";
import { agentUser, installed } from "./user.fixture.ts";

const PORTS = ["Brest", "Cadiz", "Dover", "Emden", "Genoa", "Hull"];
const evals = PORTS.map((port) => ({
  prompt: `When is high tide in ${port}?`,
  checks: [{ contains: "HOUR-6" }],
}));
const isEditor = ({ raw }) => raw.includes("You edit a skill");

const body = { flags: [], edit: { old: "HOUR-9", new: "HOUR-6" }, loadsOn: "- tides" };
const description = {
  flags: ["--triggers"],
  edit: { old: "Sea things.", new: "Tide times." },
  loadsOn: "Tide times.",
};

test.each([
  ...installed("claude", "codex").map((agent) => [agent, "body", body]),
  // On this scripted model, Codex lists skills without their descriptions.
  ...installed("claude").map((agent) => [agent, "description", description]),
])(
  "%s, as the agent and as the editor, improves a skill's %s",
  async (agent, _, { flags, edit, loadsOn }) => {
    const model = await startModel((request) => {
      const { raw, results } = request;
      if (isEditor(request)) return JSON.stringify({ edits: [{ path: "SKILL.md", ...edit }], why: "" });
      if (results.length > 0) return /HOUR-\d/.exec(raw)[0];
      return raw.includes(loadsOn) ? { load: "tides" } : "No idea.";
    });
    const project = {
      ".agents/skills/tides/SKILL.md": skillText("tides", "Sea things.", "High tide is at HOUR-9."),
      ".agents/skills/tides/evals/evals.json": JSON.stringify({ evals }),
    };
    const args = [
      "skill",
      "improve",
      "tides",
      "--agent",
      agent,
      "--repeats",
      "1",
      "--yes",
      "--json",
      ...flags,
    ];
    const { stdout, stderr } = await agentUser(model.url, { project }).metier(args);

    expect(JSON.parse(stdout), stderr).toMatchObject({
      outcome: "improved",
      heldOut: { cases: 4, before: 0, after: 1 },
      applied: true,
    });
    const shown = model.requests.filter(isEditor).map(({ raw }) => raw);
    expect(PORTS.filter((port) => shown.join().includes(port))).toHaveLength(2);
  },
);
