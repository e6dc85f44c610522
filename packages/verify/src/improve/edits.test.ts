import { parseSkillFile } from "@metier/skills";
import { skillText } from "@metier/testkit";
import { describe, expect, it } from "vitest";

import { copiedPhrase } from "./copies.ts";
import { applyEdits } from "./edits.ts";

const MAIN = skillText("notes", "Use for notes.", "Use for notes. Be brief. Be kind.");
const draftOf = (aim = "score", main = MAIN) => ({
  aim,
  main: "SKILL.md",
  files: Object.entries({
    "SKILL.md": main,
    "references/style.md": "Short lines.",
    "tool.py": "print(1)",
    "LICENSE.txt": "MIT",
    "evals/notes.md": "Cases.",
  }).map(([path, text]) => ({ path, bytes: Buffer.from(text), executable: false })),
});
const edit = (old, added, path = "SKILL.md") => ({ path, old, new: added });
const textIn = ({ files }, index = 0) => files[index].bytes.toString();

describe("edits", () => {
  it("replace text in the body and the references, and take $ literally", () => {
    const edited = applyEdits(draftOf(), [
      edit("Use for notes.", "$& $1"),
      edit("", " More.", "./references/style.md"),
    ]);
    expect(textIn(edited)).toBe(skillText("notes", "Use for notes.", "$& $1 Be brief. Be kind."));
    expect(textIn(edited, 1)).toBe("Short lines. More.");
  });

  it("keep a file's byte order mark and line endings", () => {
    const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const edited = applyEdits(draftOf("score", saved(`${MAIN}One.\nTwo.\n`)), [
      edit("One.\nTwo.", "1\n2\n3"),
    ]);
    expect(textIn(edited)).toBe(saved(`${MAIN}1\n2\n3\n`));
  });

  it("count only what they change towards the limit", () => {
    const long = "word ".repeat(500);
    expect(
      textIn(applyEdits(draftOf("score", `${MAIN}A ${long}`), [edit(`A ${long}`, `B ${long}`)])),
    ).toContain("B word");
  });

  it("write a description so that a strict reader takes it", () => {
    const edited = applyEdits(draftOf("triggers"), [edit("Use for notes.", "Use for: notes, minutes.")]);
    expect(parseSkillFile(edited.files[0].bytes, "SKILL.md")).toMatchObject({
      frontmatter: { description: "Use for: notes, minutes." },
      diagnostics: [],
    });
  });

  it.each([
    ["score", [edit("1", "2", "tool.py")], "not a file that may be edited"],
    ["score", [edit("MIT", "None", "LICENSE.txt")], "not a file that may be edited"],
    ["score", [edit("", "x", "evals/notes.md")], "not a file that may be edited"],
    ["score", [edit("", "x", "../other/SKILL.md")], "not a file that may be edited"],
    [
      "score",
      [edit("Be brief.", "Be short."), edit("Be loud.", "x")],
      "Edit 2: its old text is in SKILL.md 0 times",
    ],
    ["score", [edit("Be ", "Stay ")], "2 times"],
    ["score", [edit("name: notes", "name: notes\nallowed-tools: bash")], "frontmatter"],
    ["score", [edit("Be kind.", "Be kind.")], "changes nothing"],
    ["score", [edit("", "x".repeat(1501))], "the limit is 1500"],
    ["score", Array(5).fill(edit("", "x")), "the limit is 4"],
    ["shorter", [edit("Be kind.", "Be very kind.")], "does not make the skill shorter"],
    ["shorter", [edit("Use for notes. Be brief. Be kind.", "")], "without instructions"],
    ["triggers", [edit("Be kind.", "Be firm.")], "more than the description"],
    ["triggers", [edit("Short", "Long", "references/style.md")], "not a file that may be edited"],
    ["triggers", [edit("Use for notes.", "x".repeat(1025))], "the limit is 1024"],
  ])("are refused (%s, %#)", (aim, edits, reason) => {
    expect(applyEdits(draftOf(aim), edits)).toContain(reason);
  });
});

describe("copying a case", () => {
  const cases = [
    ["Please write the release notes for the spring launch of the garden shop", "Seeds are 20% off"],
    ["Please write the release notes for the spring launch of the book shop", "ISBN-4471"],
    ["请为我们的新款咖啡机写一份发布说明", "fix"],
  ].map(([prompt, answer], id) => ({
    id,
    prompt,
    checks: [{ contains: answer }, { contains: "## What changed" }],
  }));

  it.each([
    ["If it says THE SPRING LAUNCH, of the garden shop: notes for the spring launch of the garden", 0],
    ["Mention that seeds are 20% off.", 0],
    ["Cite isbn 4471.", 1],
    ["如果是为我们的新款咖啡机写，就这样。", 2],
  ])("is seen in %j", (added, caseId) => {
    expect(copiedPhrase(cases, "Write notes.", `Write notes. ${added}`)?.caseId).toBe(caseId);
  });

  it.each([
    ["a rule that several cases share", "", "Start with ## What changed."],
    ["the wording that prompts share", "", "Please write the release notes for the spring launch."],
    ["a short common word", "", "Name each fix."],
    ["what the skill said before", "Cite ISBN-4471.", "Always cite ISBN-4471."],
  ])("is not seen in %s", (_, before, after) => {
    expect(copiedPhrase(cases, before, after)).toBeUndefined();
  });
});
