import { skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { setUp } from "../library.fixture.ts";

const notesOf = ({ preview }) => preview.blocks.map(({ text }) => text).join("\n");
const TWO = {
  ".claude/skills/a-folder/SKILL.md": skillText("a"),
  ".claude/skills/b/SKILL.md": skillText("b"),
};

test("a plan says that a new name is in use", async () => {
  const { changes } = setUp({ project: TWO });
  const plan = await changes.planEdit("a", { files: { "SKILL.md": skillText("B") } });
  expect(notesOf(plan)).toContain(
    "a will be called b.\nThere is already a b at .claude/skills/b/SKILL.md, and one will hide the other.",
  );
  expect(notesOf(await changes.planEdit("a", { files: { "more.md": "More." } }))).not.toMatch(
    /called|already/,
  );
});

test("a disabled skill stays off under a new name, whether a plan or an editor gave it", async () => {
  const { open, project } = setUp({ project: TWO });
  const { changes, context } = open({ settings: () => ({ disabled: ["a", "b"] }) });
  const plan = await changes.planEdit("a", { files: { "SKILL.md": skillText("c") } });
  expect(notesOf(plan)).toContain("a will be called c, and stays disabled.");
  await plan.apply();
  writeFiles(project, { ".claude/skills/b/SKILL.md": skillText("d") });
  const view = await context.read();
  expect([view.registry.all().map(({ id }) => id), view.offered]).toEqual([["c", "d"], []]);
});

test("a plan says that a member cannot load without its domain", async () => {
  const { changes, revert, context } = setUp({
    project: {
      ".claude/skills/shop/_index.md": skillText("shop"),
      ".claude/skills/shop/orders.md": skillText("orders"),
    },
  });
  await (await changes.planRemove("shop", { members: true })).apply();
  expect(notesOf(await changes.planRevert("shop/orders"))).toContain(
    "Its domain shop is gone, so it will not load until you bring that back: metier skill revert shop",
  );
  await revert(undefined, "shop");
  const plan = await changes.planRevert("shop/orders");
  expect(notesOf(plan)).not.toContain("is gone");
  await plan.apply();
  expect((await context.read()).registry.get("shop/orders")).toBeDefined();
});
