import type { Message, Usage } from "@metier/core";
import type { SkillLoad } from "./skill-reads.ts";

/** Why an agent stopped without an answer, in its own words. */
export interface Failure {
  message: string;
  status?: number | null;
}

interface Call {
  name: string;
  loads: SkillLoad[];
}

const MISSING = /No such file|Permission denied|not permitted/;
// A sub-agent's report is among these, since what it was told is not known.
const FROM_OUTSIDE = /^(?:web|mcp_|task$|agent$|.*_agent$)/i;
/** Metier's names for the tools that grading and learning treat in a way of their own. */
const OWN_NAMES = [
  [/^skill$/i, "skill"],
  [/^(?:bash|shell(?:_command)?|exec(?:_command)?|container\.exec)$/i, "bash"],
] as const;

/** Turns another agent's events into a transcript like Metier's own, and keeps count of what it loads and spends. */
export class Recorder {
  readonly messages: Message[] = [];
  /** Each with the user's message that led to it. */
  readonly loads: (SkillLoad & { request: string })[] = [];
  /** By the id of a request, since an agent may report on one several times. */
  readonly usage = new Map<string, Usage>();
  costUsd: number | undefined;
  model: string | undefined;
  answer = "";
  /** Set by the agent's last event. */
  end: "done" | Failure | undefined;
  readonly #calls = new Map<string, Call>();
  #request = "";

  /** How many tool calls have been answered. */
  get steps(): number {
    return this.messages.filter(({ role }) => role === "tool").length;
  }

  user(content: string): void {
    this.#request = content;
    this.messages.push({ role: "user", content });
  }

  say(text: string): void {
    const last = this.messages.at(-1);
    if (last?.role === "assistant") last.content = [last.content, text].filter(Boolean).join("\n\n");
    else this.messages.push({ role: "assistant", content: text, toolCalls: [] });
    if (text) this.answer = text;
  }

  call(id: string, tool: string, input: unknown, loads: SkillLoad[] = []): void {
    if (this.#calls.has(id)) return;
    const name = OWN_NAMES.find(([pattern]) => pattern.test(tool))?.[1] ?? tool;
    this.#calls.set(id, { name, loads });
    this.say("");
    const last = this.messages.at(-1);
    if (last?.role === "assistant") last.toolCalls.push({ id, name, arguments: JSON.stringify(input ?? {}) });
  }

  /** Adds a skill's text to the call or the request that loaded it. */
  attach(text: string): void {
    const last = this.messages.at(-1);
    const retained = { key: `skill ${this.messages.length}`, digest: "", ifDropped: "" };
    if (last?.role === "tool") Object.assign(last, { content: `${last.content}\n\n${text}`, retained });
    if (last?.role === "user") last.attachments = [...(last.attachments ?? []), { text, retained }];
  }

  result(callId: string, content: string, isError = false): void {
    const call = this.#calls.get(callId);
    if (!call) return;
    this.#calls.delete(callId);
    const { name, loads } = call;
    const flags = { ...(isError && { isError }), ...(FROM_OUTSIDE.test(name) && { external: true }) };
    this.messages.push({ role: "tool", callId, name, content, ...flags });
    // A command can print a skill and then fail at something else.
    const complaints = content.split("\n").filter((line) => MISSING.test(line));
    for (const load of loads) {
      const isMissing = complaints.some((line) => line.includes(`${load.name}/SKILL.md`));
      if (!isMissing && (!isError || (load.path && /^(?:name|description):/m.test(content)))) this.load(load);
    }
  }

  load(load: SkillLoad): void {
    this.loads.push({ ...load, request: this.#request });
  }
}
