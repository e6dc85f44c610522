// The whole life of a skill, on the sdk's public API. For a real model, give `createRuntime` a name such as "ollama:qwen3".
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createRuntime } from "@metier/sdk";
import { model, REQUESTS, SKILL } from "./model.mjs";
import { show, showImprovement, showVerdict, step } from "./narrate.mjs";

const TICKETS = {
  "SHOP-12": "fix the cart total",
  "SHOP-31": "add gift cards",
  "PAY-7": "retry declined payments",
  "PAY-19": "drop the old gateway",
  "WEB-4": "speed up search",
  "WEB-88": "translate the footer",
};
const askFor = (ticket, title) => `Name a branch for ticket ${ticket}: ${title}`;

const home = mkdtempSync(join(tmpdir(), "metier-demo-"));
const project = join(home, "shop");
mkdirSync(project);

const runtime = await createRuntime({
  cwd: project,
  env: { HOME: home, PATH: process.env.PATH },
  model,
  approve({ preview }) {
    show("approval", `${preview.summary}\nThe demo says yes for you.`);
    return true;
  },
});

/** One turn in a new session. */
async function say(text) {
  const session = await runtime.sessions.create();
  show("you", text);
  for await (const event of session.send(text)) {
    if (event.type === "skill") show("loaded", `${event.id}${event.trial ? " (a trial)" : ""}`);
    if (event.type === "tool-end" && event.result.isError) show("refused", event.result.content);
    if (event.type === "end" && event.reason === "error") throw new Error(event.error.message);
    if (event.type === "end") show("agent", event.answer);
  }
  await session.close();
}

/** A plan changes nothing until it is applied, so a host can show it and ask first. */
async function showAndApply(plan) {
  show("plan", plan.preview.summary);
  await plan.apply();
}

try {
  console.log("The life of a skill. The model is scripted, so this needs no key and no network.");
  console.log("The gate, the history, the agent loop and the verification are real, in a scratch folder.");

  step("The gate blocks a poisoned skill");
  await say(REQUESTS.saveWikiPage);

  step("A clean one lands as a trial");
  await say(REQUESTS.saveRuleOnly);

  step("The trial is live at once");
  await say(askFor("SHOP-40", "round prices down"));

  step("You write cases, and measure it", `metier skill verify ${SKILL}`);
  const evals = Object.entries(TICKETS).map(([ticket, title]) => ({
    id: ticket,
    prompt: askFor(ticket, title),
    checks: [{ matches: `^${ticket}/` }, { notContains: "feature/" }, { notMatches: "\\s", required: true }],
  }));
  const folder = join(dirname((await runtime.skills.show(SKILL)).path), "evals");
  mkdirSync(folder);
  const saveCases = () =>
    writeFileSync(join(folder, "evals.json"), JSON.stringify({ skill_name: SKILL, evals }, null, 2));
  saveCases();
  showVerdict(await runtime.verifier.verify(SKILL));

  step("You promote it", `metier skill promote ${SKILL}`);
  await showAndApply(await runtime.changes.planPromote(SKILL));

  step("The agent makes a harmful edit, which is a trial again");
  await say(REQUESTS.revise);
  await say(askFor("SHOP-41", "show stock levels"));

  step("Verification catches it", `metier skill verify ${SKILL}`);
  showVerdict(await runtime.verifier.verify(SKILL));

  step("You revert it", `metier skill revert ${SKILL}`);
  await showAndApply(await runtime.changes.planRevert(SKILL));
  await say(askFor("SHOP-41", "show stock levels"));

  step("You want short names, and have its failures turned into edits", `metier skill improve ${SKILL}`);
  for (const { checks } of evals) checks.push({ matches: "/\\w+(-\\w+)?$" });
  saveCases();
  const improvement = await runtime.verifier.improve(SKILL);
  showImprovement(improvement);
  await showAndApply(improvement.plan);
  await say(askFor("SHOP-42", "hide prices from guests"));

  step("Every version is kept", `metier skill history ${SKILL}`);
  for (const { version, action, author, status } of (await runtime.changes.history(SKILL)).versions)
    show(`version ${version}`, `${status}: ${action} by ${author}`);

  console.log("\nThe scratch folder is deleted. To read how this was done: scripts/demo/main.mjs");
} finally {
  await runtime.close();
  rmSync(home, { recursive: true, force: true });
}
