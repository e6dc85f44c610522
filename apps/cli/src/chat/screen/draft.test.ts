import { Markdown } from "@earendil-works/pi-tui";
import { expect, test, vi } from "vitest";
import { Draft } from "./draft.ts";
import { layOut } from "./layout.ts";

const lines = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
const SECTION =
  "## Steps\n\nSome **bold** words.\n\n1. one\n\n   more\n2. two\n\n```js\na();\n\nb();\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n> quoted\n\n";
const LONG = {
  sections: SECTION.repeat(200),
  "one code block": `\`\`\`js\n${lines(1_500, (index) => (index % 7 ? `  call(${index});` : ""))}\n\`\`\``,
  "one list": lines(1_500, (index) => `- item ${index}`),
};

function streamed(text) {
  const draft = new Draft();
  for (let at = 0; at < text.length; at += 311) {
    draft.add(text.slice(at, at + 311));
    draft.render(60);
  }
  return draft.render(60).flat();
}

test.each(Object.entries(LONG))("an answer of %s looks as it will once it is whole", (_, text) => {
  expect(streamed(text)).toEqual(layOut({ kind: "answer", text: text.trim() }, 60));
});

test.each(Object.entries({ ...LONG, "one line": "word ".repeat(5_000), "one word": "語".repeat(12_000) }))(
  "no frame lays out more than the end of an answer of %s",
  (_, text) => {
    const render = vi.spyOn(Markdown.prototype, "render");
    streamed(text);
    expect(Math.max(...render.mock.contexts.map((markdown) => markdown.text.length))).toBeLessThan(4_000);
    render.mockRestore();
  },
);
