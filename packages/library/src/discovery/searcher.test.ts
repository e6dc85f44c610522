import { readdirSync } from "node:fs";
import { SkillLoader } from "@metier/skills";
import { scratchFolder, skillText } from "@metier/testkit";
import { expect, onTestFinished, test } from "vitest";
import { createSearcher } from "./searcher.ts";

test.each([
  [50, "in memory"],
  [51, "on disk"],
])("among %i skills, searched %s, another form of a word finds its skill", async (size, where) => {
  const others = Array.from({ length: size - 1 }, (_, n) => [
    `s${n}.md`,
    skillText(`s${n}`, "Nothing much."),
  ]);
  const path = scratchFolder({
    ...Object.fromEntries(others),
    "art.md": skillText("art", "Optimize images"),
  });
  const skills = new SkillLoader({ roots: [{ path, scope: "user" }] }).load().all();
  const cache = scratchFolder();
  const searcher = createSearcher(cache);
  onTestFinished(searcher.close);
  expect(await searcher.search(skills, "optimization")).toMatchObject([{ skill: { id: "art" } }]);
  expect(readdirSync(cache).length > 0).toBe(where === "on disk");
});
