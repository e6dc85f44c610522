import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { scratchFolder } from "@metier/testkit";
import { expect, it } from "vitest";

it("takes a newcomer without a key through the life of a skill, and leaves nothing behind", async () => {
  const folder = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: folder };
  const main = fileURLToPath(new URL("main.mjs", import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [main], { cwd: folder, env });
  const story = [
    "The model is scripted",
    "refused",
    "branch-names \\(a trial\\)",
    "agent +SHOP-40/round-prices-down",
    "33% of the criteria hold without the skill",
    "rounds +1 of at most 3",
    "verdict +promote",
    "agent +show-stock-levels",
    "verdict +revert",
    "agent +SHOP-41/show-stock-levels",
    "round 1 .* is dropped",
    "outcome +improved",
    "agent +SHOP-42/hide-prices\n",
    "promoted: revert by user",
    "trial: write by agent",
  ];
  expect(stdout).toMatch(new RegExp(story.join(".*"), "s"));
  expect(readdirSync(folder)).toEqual([]);
});
