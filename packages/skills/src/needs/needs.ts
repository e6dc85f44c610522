import { existsSync } from "node:fs";
import { join } from "node:path";
import { markdownLines } from "../format/markdown.ts";
import { slugOf } from "../format/slug.ts";
import { pluginReferences } from "../render/plugin-root.ts";
import type { SkillMetadata } from "../skill.ts";

/** Something that a skill counts on, and that Metier does not give it. */
export interface Need {
  kind: "web-search" | "mcp-server" | "hooks" | "plugin-files";
  /** What is missing, and then the remedy. */
  message: string;
}

/** What there is around a skill. */
export interface Surroundings {
  /** The names of the MCP servers that are set up. */
  servers?: readonly string[];
  /** The folder of the plugin that it comes from. */
  pluginRoot?: string;
}

const WEB_SEARCH =
  /\bWebSearch\b|`(?:google_)?web_search`|\b(?:use|using|via|run|do|perform|with|through) (?:an? |the |built-in |general )?(?:web|internet) search|\bsearch (?:the (?:web|internet)|online)\b|联网搜索|网络搜索/i;
const SEARCH_SERVER = /search|brave|exa\b|tavily|perplexity|firecrawl|serp|duckduckgo|kagi|searx/i;
const SERVER_TOOL = /\bmcp__([\w-]+?)__[\w*]/g;
// A server's name in prose: "Sentry MCP", "the fal.ai MCP server".
const SERVER_NAME =
  /(?<![\w.-])((?:[A-Z][\w.-]{0,30} ){0,2}[\w.-]{2,40})(?:'s|`|\])?(?:\([^\s()]{1,200}\))?[ -]MCP\b/g;
const NOT_A_NAME =
  /^(?:(?:the|an?|any|this|your|via|with|using|uses?|requires?|through|and|or|of|for|to|in|no|from|by|as|is|if|when|remote|local|basic|custom|configured|connected|available)(?: |$))+/i;
const REQUIRED =
  /\b(?:requires?|required|prerequisites?|must be (?:configured|installed|running|connected))\b/i;
const RELIED_ON = /(?:\b(?:via|using|uses?|through|call) (?:the )?|通过 ?|使用 ?)[*`[]*$/i;
const OPTIONAL =
  /\b(?:optional|(?:if|when) available|recommended|fall ?back|not required|no MCP|works best)/i;
// Its words are the title of a page.
const ROW_OF_LINKS = /^\|.*https?:\/\//;
const USES_HOOKS =
  /\b(?:uses|via|relies on|runs as) (?:an? |the )?`?(?:(?:Pre|Post)ToolUse|SessionStart|Stop)`? hook/i;
const HOOKS =
  /(?<!React |custom |git |commit |lifecycle )\bhooks? (?:runs?|fires?|will|is|are|automatically|\w+s)\b|\bhooks\.json\b|\b(?:Pre|Post)ToolUse\b|\bSessionStart\b/i;
/** The plugin's folder with no path after it, or one that is known only later, as in `/<name>.md`. */
const WHOLE_PLUGIN = /(?<![\\`])\$(?:\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT\b)(?!"?\/[\p{L}\p{N}_.@+-])/u;

/** What a skill's text asks for that is still missing. It reads words, so it is advice and never a refusal. */
export function missingNeeds(
  skill: Pick<SkillMetadata, "description" | "allowedTools" | "extra">,
  body: string,
  { servers = [], pluginRoot }: Surroundings = {},
): Need[] {
  const prose = [...markdownLines(body)].flatMap(({ text, isCode }) => (isCode ? [] : text));
  const needs: Need[] = [];
  if (prose.some((line) => WEB_SEARCH.test(line)) && !servers.some((name) => SEARCH_SERVER.test(name)))
    needs.push({
      kind: "web-search",
      message: "It searches the web, which is not built in. Add an MCP server that searches to mcpServers.",
    });
  const absent = serversNamed(skill, body, prose).filter(
    (name) => !servers.some((each) => isSame(name, each)),
  );
  if (absent.length > 0)
    needs.push({
      kind: "mcp-server",
      message: `It calls the tools of an MCP server (${absent.slice(0, 5).join(", ")}). See that mcpServers has it.`,
    });
  const pluginHasHooks = pluginRoot !== undefined && existsSync(join(pluginRoot, "hooks/hooks.json"));
  if (skill.extra.hooks || USES_HOOKS.test(body) || (pluginHasHooks && HOOKS.test(body)))
    needs.push({
      kind: "hooks",
      message: `It counts on hooks, which never run here. Ask for what they do, or do it by hand.`,
    });
  const paths = new Set(pluginReferences(body).map(({ path }) => path));
  const lost = [...paths].filter((path) => !pluginRoot || !existsSync(join(pluginRoot, path)));
  // Left unfilled, `cd ${CLAUDE_PLUGIN_ROOT}` would quietly go to the home folder.
  if (!pluginRoot && WHOLE_PLUGIN.test(body)) lost.push("its whole folder");
  if (lost.length > 0)
    needs.push({
      kind: "plugin-files",
      message: `It names files of its plugin that are not with it (${lost.slice(0, 5).join(", ")}). If it needs them, add the skills folder of a clone of the plugin to skills.dirs.`,
    });
  return needs;
}

function serversNamed(
  { description, allowedTools, extra }: Parameters<typeof missingNeeds>[0],
  body: string,
  prose: readonly string[],
): string[] {
  const called = [...[...allowedTools, ...prose].join("\n").matchAll(SERVER_TOOL)].map(
    ([, name = ""]) => name,
  );
  if (!`${description}${extra.compatibility}${body}`.includes("MCP")) return [...new Set(called)];
  let heading = "";
  const required = [String(extra.compatibility ?? ""), description, ...prose].flatMap((line) => {
    if (line.startsWith("#")) heading = line;
    if (!line.includes("MCP") || OPTIONAL.test(line) || ROW_OF_LINKS.test(line)) return [];
    const isRequired = REQUIRED.test(line) || REQUIRED.test(heading);
    return [...line.matchAll(SERVER_NAME)]
      .filter(({ index, 1: name = "" }) => isRequired || RELIED_ON.test(line.slice(0, index + leadOf(name))))
      .map(([, name = ""]) => name.replace(NOT_A_NAME, ""))
      .filter((name) => /[A-Z._\d-]/.test(name));
  });
  const names = [...called, ...required];
  return names.filter((name, index) => names.findIndex((other) => isSame(name, other)) === index);
}

/** The length of the ordinary words, such as "Use the", that a capital letter made part of a name. */
function leadOf(name: string): number {
  return NOT_A_NAME.exec(name)?.[0].length ?? 0;
}

/** "Power BI Modeling" is the server `powerbi`, and `plugin_sentry_sentry` is `sentry`. */
function isSame(a: string, b: string): boolean {
  const [first = "", second = ""] = [a, b].map((name) => slugOf(name).replace(/\bmcp\b|\bserver\b|-/g, ""));
  return first !== "" && second !== "" ? first.includes(second) || second.includes(first) : a === b;
}
