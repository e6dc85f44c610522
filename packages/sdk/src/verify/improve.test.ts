import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, skillText, writeFiles } from "@metier/testkit";
import { expect, it } from "vitest";
import { calling, say } from "../runtime.fixture.ts";
import { evalsText, FOLDER, obedient, setUpVerifier, skillFiles } from "./verify.fixture.ts";

const isEditor = ({ system }) => system.startsWith("You edit a skill");
const replacing = (old, added) => JSON.stringify({ edits: [{ path: "SKILL.md", old, new: added }], why: "" });
const mending = (request) => (isEditor(request) ? replacing("Say BAD.", "Say GOOD.") : obedient(request));

it.each(["Use for writing a plan.", "Plans."])(
  "improves a description against its queries, and those of %j",
  async (neighbour) => {
    const queries = (topic, count) =>
      JSON.stringify(
        Array.from({ length: count }, (_, index) => ({ query: `${topic} ${index}`, should_trigger: true })),
      );
    const { verifier, model } = await setUpVerifier({
      project: {
        [`${FOLDER}/SKILL.md`]: skillText("notes", "Use for writing an agenda.", "Say GOOD."),
        [`${FOLDER}/evals/eval_queries.json`]: queries("minutes", 8),
        ".metier/skills/planning/SKILL.md": skillText("planning", neighbour, "Plan."),
        ".metier/skills/planning/evals/eval_queries.json": queries("agenda", 12),
      },
      // It loads `notes` for a request whose first word is in the catalog.
      script(request) {
        if (isEditor(request)) return replacing("an agenda", "minutes");
        const { system, messages } = request;
        const fits = system.includes(messages[0].content.split(" ")[0]);
        return fits && messages.length === 1 ? calling(["skill", { name: "notes" }]) : "Done.";
      },
    });
    const { outcome, triggers, heldOut, working, plan } = await verifier.improve("notes", {
      aim: "triggers",
    });
    expect({ outcome, triggers, cases: [working.cases, heldOut.cases] }).toEqual({
      outcome: "improved",
      triggers: { before: { precision: 0, recall: 0 }, after: { precision: 1, recall: 1 } },
      cases: [8, 8],
    });
    expect(plan.skills[0].files[0].patch).toMatch(/\+description: .*writing minutes/);
    const shown = model.requests.find(isEditor).messages[0].content;
    expect(shown).toContain(neighbour);
    for (const [query, topic, index] of shown.matchAll(/(minutes|agenda) (\d+)/g))
      expect(working.ids, query).toContain(
        `${topic === "agenda" ? "planning" : "query"}-${Number(index) + 1}`,
      );
  },
);

it("sends a skill that is never loaded to --triggers, without asking the editor", async () => {
  const { verifier, model } = await setUpVerifier({
    project: skillFiles("Say GOOD.", evalsText(6)),
    script: () => "Hm.",
  });
  expect((await verifier.improve("notes")).reasons).toEqual([
    expect.stringContaining("improve notes --triggers"),
  ]);
  expect(model.requests.some(isEditor)).toBe(false);
});

it("leaves an installed skill as locally edited, so that an update does not overwrite it", async () => {
  const source = scratchFolder();
  writeFiles(source, skillFiles("Say BAD.", evalsText(8), "notes"));
  const { runtime, verifier, user } = await setUpVerifier({ project: {}, script: mending });
  await (await (await runtime.installer.fetch(source)).plan()).apply();
  await (await verifier.improve("notes")).plan.apply();

  writeFiles(source, skillFiles("Say OTHER.", evalsText(8), "notes"));
  const update = await runtime.installer.planUpdate();
  expect(JSON.stringify(update.skipped)).toMatch(/edit/);
  expect(await runtime.installer.installed()).toMatchObject([{ id: "notes", state: "edited" }]);
  expect(readFileSync(join(user.project, ".agents/skills/notes/SKILL.md"), "utf8")).toContain("Say GOOD.");
});

it("lets the agent read a verdict, with the failures of the working cases alone", async () => {
  const { verifier, runtime } = await setUpVerifier({
    project: skillFiles("Say BAD.", evalsText(8)),
    script(request) {
      if (request.messages[0].content !== "Why?") return mending(request);
      return request.messages.length === 1 ? calling(["skill", { name: "notes", verdict: true }]) : "I see.";
    },
  });
  const ask = async () => (await say(await runtime.sessions.create(), "Why?")).results[0];
  expect(await ask()).toContain("no verdict yet");

  await verifier.verify("notes");
  const { recommendation, failedRuns, casesHeldOut } = JSON.parse((await ask()).split("\n")[0]);
  const { working } = await verifier.improve("notes");
  expect([recommendation, casesHeldOut]).toEqual(["review", 4]);
  expect(failedRuns).toMatchObject(
    working.ids.map((id) => ({ prompt: `Task ${id}`, answer: "BAD", unmet: [{ evidence: "Not found." }] })),
  );
});
