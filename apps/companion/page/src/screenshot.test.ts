// Stages the README's picture. It runs only for scripts/screenshot.mjs.
import { fileURLToPath } from "node:url";
import { createUser, skillText, startEndpoint } from "@metier/testkit";
import { expect, it } from "vitest";
import { openCompanion, seen } from "./browser.fixture.ts";

const PICTURE = fileURLToPath(new URL("../../../../doc/images/companion.png", import.meta.url));
const SKILLS = {
  "release-notes": "Writes release notes in the shop's style. Use when a version is about to ship.",
  "db-migrations": "Writes a reversible migration that takes no long lock. Use for any change of schema.",
  "flaky-tests": "Finds why a test fails only sometimes. Use when a rerun passes.",
  "review-checkout": "Reviews changes to the cart and payments. Use before merging them.",
};
const HEADING = "What you will notice";
const REVISION = `List the commits since the last tag.\nGroup them under **${HEADING}**, and put what breaks first.`;

/** Each prompt, and how many of its three runs the scripted model gets right before and after the revision. */
const CASES = [
  ["Write the release notes for 2.1", 1, 3],
  ["Draft notes for the checkout hotfix", 0, 3],
  ["Say what the new refund flow changes for customers", 2, 3],
  ["Announce the 3.0 beta, and what it breaks", 0, 2],
  ["Write notes for a release of dependency updates", 3, 3],
  ["Turn these commits into notes for the support team", 1, 3],
] as const;

it.runIf(process.env.SCREENSHOT)("shows the verdict on a skill that the agent revised", async () => {
  const evals = CASES.map(([prompt], index) => ({
    id: index + 1,
    prompt,
    checks: [{ contains: HEADING }],
  }));
  const user = createUser({
    project: {
      ".metier/skills/release-notes/SKILL.md": skillText(
        "release-notes",
        SKILLS["release-notes"],
        "\nList the commits since the last tag.",
      ),
      ".metier/skills/release-notes/evals/evals.json": JSON.stringify({ evals }),
    },
  });
  const writes = Object.entries(SKILLS).map(([name, description]): [string, unknown] => [
    "write_skill",
    { name, description, body: name === "release-notes" ? REVISION : description },
  ]);
  const runs = new Map<string, number>();
  const { env } = await startEndpoint(({ messages }, index) => {
    if (index < 2) return index === 0 ? { calls: writes } : "Saved.";
    if (messages.at(-1)?.role !== "tool") return { calls: [["skill", { name: "release-notes" }]] };
    const text = JSON.stringify(messages);
    const [prompt, before, after] = CASES.find(([each]) => text.includes(each)) ?? CASES[0];
    const revised = text.includes(HEADING);
    const run = (runs.get(prompt + revised) ?? 0) + 1;
    runs.set(prompt + revised, run);
    return run <= (revised ? after : before) ? `## ${HEADING}\n\nRefunds arrive sooner.` : "fix: refund job";
  });
  const window = { viewport: { width: 1360, height: 860 }, deviceScaleFactor: 1.5 };
  const { page, api, settled } = await openCompanion(user, env, "/trials", window);

  const { id } = await api("/chats", { text: "Save what we worked out as skills" });
  for (let chat = await settled(id); chat.running; chat = await settled(id))
    await api(`/chats/${id}/approvals/${chat.approvals[0].id}`, { allow: true });
  await page.getByRole("link", { name: /^release-notes/ }).click();
  await page.getByRole("button", { name: "Verify", exact: true }).click();
  await seen(page.getByRole("heading", { name: "The evidence says promote" }));
  await page.reload();
  await seen(page.getByText(CASES[0][0]));
  expect(await page.getByRole("region", { name: "Inbox" }).getByRole("link").count()).toBe(writes.length);
  await seen(page.locator("[data-kind=added]"));
  await page.mouse.move(0, 0);
  await page.screenshot({ path: PICTURE });
});
