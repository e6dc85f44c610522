import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, it } from "vitest";
import { Markdown } from "./markdown.tsx";

const drawn = (text: string) => renderToStaticMarkup(createElement(Markdown, { text }));

describe("Markdown", () => {
  it.each([
    [
      "## Two\n\n*a* **b** ~~c~~ `<d>`",
      "<h2>Two</h2><p><em>a</em> <strong>b</strong> <s>c</s> <code>&lt;d&gt;</code></p>",
    ],
    ["3. a\n4. b\n   - c", '<ol start="3"><li>a</li><li>b<ul><li>c</li></ul></li></ol>'],
    ["a\r\nb  \r\nc\r\n\r\n---", "<p>a\nb<br/>c</p><hr/>"],
    ["\uFEFF# Title", "<h1>Title</h1>"],
    ["a \\* &amp; b", "<p>a * &amp; b</p>"],
    ["```sh\nstill *open", "<pre>still *open</pre>"],
    ["- [x] done", 'aria-label="Done"'],
    ["Run deploy.sh first", "<p>Run deploy.sh first</p>"],
    ["See https://example.com/a.", '<a href="https://example.com/a"'],
    ["[a][b]\n\n[b]: https://example.com/b", '<a href="https://example.com/b"'],
    [
      "1. a\n\n   b\n2. c\n\nd\n===",
      '<ol start="1"><li><p>a</p><p>b</p></li><li><p>c</p></li></ol><h1>d</h1>',
    ],
    ["<!-- unseen -->", "&lt;!-- unseen --&gt;"],
  ])("draws %j", (text, html) => {
    expect(drawn(text)).toContain(html);
  });

  it.each([
    "[a](javascript:alert(1))",
    "[a](JaVa&#x53;cript:alert(1))",
    "[a](//example.com)",
    "[a](/api/settings)",
    "<data:text/html,a>",
    "![a](https://example.com/a.png)",
    "![a][b]\n\n[b]: data:image/png;base64,AA",
  ])("neither links nor loads %j", (text) => {
    expect(drawn(text)).not.toMatch(/<a |<img|href=|src=/);
  });

  it.each([
    ["quotations", `${">".repeat(5_000)} end`],
    ["lists", `${"- ".repeat(5_000)}end`],
    ["emphasis", `${"*".repeat(5_000)}end${"*".repeat(5_000)}`],
  ])("shows %s nested too deeply as plain text, whole", (_, text) => {
    expect(drawn(text)).toContain(`<p class="lines">${text.replaceAll(">", "&gt;")}</p>`);
  });
});
