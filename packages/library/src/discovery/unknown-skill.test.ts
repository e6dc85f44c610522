import { expect, test } from "vitest";
import { unknownSkill } from "./unknown-skill.ts";

const ids = "go qa ui open sql pdf xlsx pdf-forms code-review review-plan docs/releasing 請求書の作成".split(
  " ",
);
const skills = [...ids, ...Array.from({ length: 40 }, (_, index) => `other-${index}`)].map((id) => ({ id }));

test.each([
  ["pfd", "pdf, pdf-forms"],
  ["XLS", "xlsx"],
  ["codereview", "code-review"],
  ["review_code", "code-review, review-plan"],
  ["reveiw", "code-review, review-plan"],
  ["releasing", "docs/releasing"],
  ["の作成", "請求書の作成"],
  ["請求書", "請求書の作成"],
])("%j is answered with %s", (name, near) => {
  expect(unknownSkill(name, skills)).toBe(`There is no skill "${name}". The nearest names are: ${near}.`);
});

test.each(["nope", "zz", "deploy-the-code", "???", ""])("%j is answered with no unrelated name", (name) => {
  expect(unknownSkill(name, skills)).toContain("No name is like it");
});
