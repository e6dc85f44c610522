import { runInNewContext } from "node:vm";
import { MetierError } from "@metier/core";
import Turndown from "turndown";

const MAX_SECONDS = 10;
const UNREAD = new Set("SCRIPT STYLE NOSCRIPT TEMPLATE SVG IFRAME NAV BUTTON SELECT".split(" "));

/** The little that is used of a node, since the project has no types for a DOM. */
interface Node {
  nodeName: string;
  textContent: string | null;
  childNodes: ArrayLike<Node>;
}

interface Element extends Node {
  className: string;
  firstElementChild: Element | null;
  children: { length: number };
  getAttribute(name: string): string | null;
  closest(selector: string): Element | null;
  querySelector(selector: string): Element | null | undefined;
}

/** A page's text, links, code and tables, without its scripts, menus and what lies around its `main`. Links are made absolute. */
export function toMarkdown(html: string, url: string): string {
  try {
    // A `vm` time-out is the one thing that stops work in this thread, and a page can be made to take for ever.
    return runInNewContext(
      "convert()",
      { convert: () => convert(html, url) },
      { timeout: MAX_SECONDS * 1000 },
    );
  } catch {
    throw new MetierError(
      "unreadable-page",
      `${url} is too large or too deeply nested to turn into Markdown.`,
    );
  }
}

function convert(html: string, address: string): string {
  let base = address;
  const service = new Turndown({ headingStyle: "atx", bulletListMarker: "-" });
  // A model copies names such as `max_tokens`, and would copy the backslashes too.
  service.escape = (text) => text;
  const rule = (filter: Turndown.Filter, replacement: (content: string, node: Element) => string) =>
    service.addRule(String(filter), { filter, replacement });
  const target = (node: Element, attribute: string): string | undefined => {
    const value = node.getAttribute(attribute) ?? "#";
    const url = !value.startsWith("#") && URL.canParse(value, base) ? new URL(value, base) : undefined;
    return url && /^(?:https?|mailto):$/.test(url.protocol) ? url.href : undefined;
  };

  rule("base", (_, node) => {
    base = target(node, "href") ?? base;
    return "";
  });
  let title = "";
  const mains: string[] = [];
  rule("title", (content, node) => {
    if (!node.closest("svg")) title ||= `Title: ${oneLine(content)}\n\n`;
    return "";
  });
  rule(
    (node: Element) => node.nodeName === "MAIN" || node.getAttribute("role") === "main",
    (content) => {
      mains.push(content.trim());
      return `\n\n${content}\n\n`;
    },
  );
  rule("a", (content, node) => {
    const href = target(node, "href");
    return href && content.trim() ? `[${oneLine(content)}](${href})` : content;
  });
  rule("img", (_, node) => {
    const [alt, source] = [oneLine(node.getAttribute("alt") ?? ""), target(node, "src")];
    return alt && source ? `![${alt}](${source})` : alt;
  });
  // Without their marks, 10⁶ would read as 106, and a price that was struck out as the price.
  rule("sup", (content) => `^${content}`);
  rule(["del", "s"], (content) => `~~${content}~~`);
  rule("summary", (content) => `\n\n${content}\n\n`);
  rule("pre", (_, node) => {
    const language = /lang(?:uage)?-(\w+)/.exec(`${node.className} ${node.firstElementChild?.className}`);
    const code = codeIn(node).trimEnd();
    const fence = code.includes("```") ? "`````" : "```";
    return `\n\n${fence}${language?.[1] ?? ""}\n${code}\n${fence}\n\n`;
  });
  rule(["thead", "tbody", "tfoot"], (content) => content);
  const layouts = new Map<Element | null, boolean>();
  // A table that lays out a page, or numbers lines of code, holds what cannot go on one line.
  const isInLayout = (node: Element): boolean => {
    const table = node.closest("table");
    if (!layouts.has(table)) layouts.set(table, Boolean(table?.querySelector("table, pre, h1, h2, h3")));
    return layouts.get(table) === true;
  };
  rule(["th", "td"], (content, node) =>
    isInLayout(node) ? `\n\n${content}\n\n` : `| ${oneLine(content).replaceAll("|", "\\|")} `,
  );
  const begun = new Set<Element | null>();
  rule("tr", (content, node) => {
    if (isInLayout(node)) return content;
    const table = node.closest("table");
    const isFirst = !begun.has(table);
    begun.add(table);
    return `\n${content}|\n${isFirst ? `${"| --- ".repeat(node.children.length)}|\n` : ""}`;
  });
  rule(
    (node: Element) => UNREAD.has(node.nodeName.toUpperCase()),
    () => "",
  );
  // The title of a section that folds, such as a question above its answer.
  rule(
    (node: Element) =>
      node.nodeName === "BUTTON" && node.closest("h1, h2, h3, h4, h5, h6, dt, th, [aria-expanded]") !== null,
    (content) => content,
  );
  const whole = service.turndown(html).trim();
  return title + ((mains.length === 1 && mains[0]) || whole);
}

// Highlighters end a line with a newline, a `br` or a block of its own.
function codeIn({ nodeName, childNodes, textContent }: Node): string {
  if (nodeName === "#text") return textContent ?? "";
  if (nodeName === "BR") return "\n";
  const code = UNREAD.has(nodeName) ? "" : Array.from(childNodes, codeIn).join("");
  return ["DIV", "CODE"].includes(nodeName) && !code.endsWith("\n") ? `${code}\n` : code;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
