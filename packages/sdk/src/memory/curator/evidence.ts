import type { Message, ToolMessage } from "@metier/core";
import { maskCredentials } from "@metier/skills";
import { WITHHELD } from "./curator.prompt.ts";

/** One thing said or seen in a session. Only a first-hand one can be quoted as evidence. */
export interface Passage {
  speaker: "user" | "agent" | "call" | "result";
  text: string;
  firstHand: boolean;
  at: string;
}

/** A session, sorted into what it met for itself and what it was only told. */
export interface Evidence {
  passages: Passage[];
  /** What it read in skills, in the ledger and from outside. The curator never sees this. */
  hearsay: string;
}

const SKILL_TOOLS = new Set(["skill", "search_skills", "install_skill", "write_skill", "edit_skill"]);
const SKILL_PATH = /\.(?:metier|agents|claude|codex)\/(?:skills|plugins)|\.metier\/memory|SKILL\.md/i;
const FETCHES = /\b(?:curl|wget|lynx|w3m|gh (?:api|issue|pr)|metier (?:memory|skill))\b/;
const SHORTEST_QUOTE = 8;
const LONGEST_QUOTE = 2_000;
const MARKS = "`'\"‘’“”*";

/** The passages of the messages from `start` on. Earlier messages still count for what the session had been told. */
export function evidenceIn(
  entries: readonly { message: Message; at: string }[],
  start: number,
  skillFolders: string[],
): Evidence {
  const passages: Passage[] = [];
  const hearsay: string[] = [];
  const calls = new Map<string, string>();
  const namesSkill = (text: string) =>
    SKILL_PATH.test(text) || skillFolders.some((path) => text.includes(path));

  for (const [index, { message, at }] of entries.entries()) {
    const add = (speaker: Passage["speaker"], text: string, firstHand: boolean) => {
      if (index >= start && text.trim())
        passages.push({ speaker, text: maskCredentials(text), firstHand, at });
    };
    if (message.role === "user") {
      for (const { text, retained } of message.attachments ?? []) if (retained) hearsay.push(text);
      add("user", message.content, true);
    } else if (message.role === "assistant") {
      // Once it has been told something, the agent may be repeating that in words of its own.
      add("agent", message.content, hearsay.length === 0);
      for (const call of message.toolCalls) {
        calls.set(call.id, call.arguments);
        add("call", `${call.name} ${call.arguments}`, hearsay.length === 0);
      }
    } else if (isHearsay(message, calls.get(message.callId) ?? "", namesSkill)) {
      hearsay.push(message.content);
      add("result", WITHHELD, false);
    } else {
      // A search of the whole project turns up lines of skills among the rest.
      const lines = message.content.split("\n");
      for (const line of lines.filter(namesSkill)) hearsay.push(line);
      add("result", lines.filter((line) => !namesSkill(line)).join("\n"), true);
    }
  }
  return { passages, hearsay: hearsay.join("\n") };
}

function isHearsay(result: ToolMessage, call: string, namesSkill: (text: string) => boolean): boolean {
  if (result.external || result.retained || SKILL_TOOLS.has(result.name)) return true;
  return namesSkill(call) || (result.name === "bash" && FETCHES.test(call));
}

/** Finds a quotation, whatever a model did to its case, spacing and quotation marks, and gives the session's last such words. */
export function findQuote(passages: readonly Passage[], quote: string): Passage | undefined {
  const bare = quote.replace(/^\s*\[(?:user|agent|call|result)\]/, "").slice(0, LONGEST_QUOTE);
  const words = bare.replace(/^[\s.…]+|[\s.…]+$/g, "").match(new RegExp(`[^\\s${MARKS}]+`, "g")) ?? [];
  if (Buffer.byteLength(words.join(" ")) < SHORTEST_QUOTE) return undefined;
  const escaped = words.map((word) => word.replace(/[$()+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(`[${MARKS}]?${escaped.join(`[\\s${MARKS}]*`)}[${MARKS}]?`, "i");
  const found = passages.flatMap((passage) => {
    const text = pattern.exec(passage.text)?.[0];
    return text ? [{ ...passage, text }] : [];
  });
  return found.findLast(({ firstHand }) => firstHand) ?? found[0];
}
