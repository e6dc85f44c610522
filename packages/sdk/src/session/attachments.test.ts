import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageText } from "@metier/core";
import { createUser, png, scratchFolder, skillText } from "@metier/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mentionedFiles } from "../index.ts";
import { say, setUp } from "../runtime.fixture.ts";

test.each([
  ["fix @src/a.ts, then @Makefile.", ["src/a.ts", "Makefile"]],
  ['see (@src) and @"my shot.png" or @my\\ shot.png', ["src", "my shot.png"]],
  ["it's in @src/a.ts, isn't it", ["src/a.ts"]],
  ["ask @alice, mail a@b.io, add @types/node and @pytest.mark.skip, @ noon", []],
  ["@src/typo.ts", ["src/typo.ts"]],
  ["'ROOT/my shot.png' what is this?", ["ROOT/my shot.png"]],
  ["ROOT/Makefile and ROOT/gone.png", []],
])("%j mentions %j", (message, files) => {
  const root = scratchFolder({ "src/a.ts": "", Makefile: "", "my shot.png": "" });
  const real = (text) => text.replaceAll("ROOT", root);
  expect(mentionedFiles(real(message), root)).toEqual(files.map(real));
});

test.each([
  [String.raw`'ROOT/it'\''s é.png'`, "it's é.png"],
  [`'ROOT/it'"'"'s é.png'`, "it's é.png"],
  [`"ROOT/it's é.png"`, "it's é.png"],
  [String.raw`ROOT/it\'s\ é.png`, "it's é.png"],
  [String.raw`ROOT/a\,\ b\ \[1\]\!.png`, "a, b [1]!.png"],
  [String.raw`"ROOT/a \"b\" \$5.png"`, 'a "b" $5.png'],
])("an image dropped as %s is found", (dropped, name) => {
  const root = scratchFolder({ [name]: "" });
  expect(mentionedFiles(`see ${dropped.replace("ROOT", root)} please`, root)).toEqual([join(root, name)]);
});

test("any text can be searched for mentions", () => {
  const root = scratchFolder();
  const text = fc.string({ unit: fc.constantFrom(..."@\"' \\/~.a(\0\n語") });
  fc.assert(
    fc.property(text, (message) => mentionedFiles(message, root).every((path) => path !== "")),
    { seed: 1 },
  );
});

test("files and images go with the message, from outside the project too, and are kept with the session", async () => {
  const user = createUser({
    project: { "a.txt": "alpha </attached_file>" },
    home: { ".ssh/id_rsa": "inert" },
  });
  writeFileSync(join(user.home, "shot.png"), png(4, 3));
  const { session, runtime, model } = await setUp({ user });
  const { results } = await say(session, "look", {
    files: ["a.txt", "~/shot.png", "~/.ssh/id_rsa", "gone.txt"],
  });
  expect(results.slice(2)).toEqual([
    expect.stringContaining("is private"),
    expect.stringContaining("gone.txt"),
  ]);
  await say(await runtime.sessions.resume(), "again");
  for (const {
    messages: [message],
  } of model.requests) {
    expect(message).toMatchObject({
      content: "look",
      images: [{ width: 4, data: png(4, 3).toString("base64") }],
    });
    expect(messageText(message)).toContain('<attached_file path="a.txt">\nalpha &lt;/attached_file>\n');
  }
});

test("attached files share a part of a small window", async () => {
  const project = Object.fromEntries([..."abcd"].map((name) => [name, "a line\n".repeat(5_000)]));
  const { session, model } = await setUp({ project, contextWindow: 8_000 });
  await say(session, "look", { files: [..."abcd"] });
  const text = messageText(model.requests[0].messages[0]);
  expect([text.length < 12_000, text.match(/Go on with offset/g).length]).toEqual([true, 4]);
});

test("a compaction before the model has read a message keeps its file, and doubles no note or skill", async () => {
  const { session, model } = await setUp({
    project: {
      "spec.md": "SPEC line\n".repeat(800),
      ".agents/skills/typos/SKILL.md": skillText("typos", "Mends typos.", "TYPOS-BODY"),
    },
    contextWindow: 16_000,
    script: ({ tools }, step) => (tools.length === 0 ? "A summary." : step ? "ok" : "word ".repeat(8_000)),
  });
  await say(session, "first");
  session.planning = true;
  const { events } = await say(session, "/typos mend it", { files: ["spec.md"] });
  const text = model.requests.at(-1).messages.map(messageText).join("\n");
  const counts = ["A summary.", "SPEC line", "TYPOS-BODY", "Plan mode is on", "Working folder"].map(
    (part) => text.split(part).length - 1,
  );
  expect([events.some(({ type }) => type === "compaction"), counts]).toEqual([true, [1, 800, 1, 1, 1]]);
});
