import type { SessionEvent } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { thousands } from "../terminal/text.ts";

const NEARLY_FULL = 70;

/** Counts the tokens that a session has used since it was opened, with its sub-agents, and those in its context. */
export class Meter {
  #replies = 0;
  #bySubagents = 0;
  #input = 0;
  #cached = 0;
  #output = 0;
  #context?: number;

  count(outer: SessionEvent): void {
    if (outer.type === "compaction") this.#context = outer.after;
    if (outer.type === "reply") this.#context = outer.contextTokens;
    const event = outer.type === "subagent" ? outer.event : outer;
    if (event.type !== "reply") return;
    const { inputTokens = 0, cachedTokens = 0, outputTokens = 0 } = event.usage ?? {};
    this.#replies++;
    this.#input += inputTokens;
    this.#cached += cachedTokens;
    this.#output += outputTokens;
    if (event !== outer) this.#bySubagents += inputTokens + outputTokens;
  }

  /** Every figure in full, as the rows of a table. */
  rows(window?: number): string[][] {
    const context = `about ${thousands(this.#context ?? 0)}${window ? ` of ${thousands(window)}` : ""}`;
    return [
      ["Replies", thousands(this.#replies)],
      ["Tokens in", thousands(this.#input) + (this.hasCached ? ` (${thousands(this.#cached)} cached)` : "")],
      ["Tokens out", thousands(this.#output)],
      ...(this.hasSubagents ? [["By sub-agents", `${thousands(this.#bySubagents)} of those`]] : []),
      ...(this.#context === undefined ? [] : [["Context", context]]),
    ];
  }

  get hasSubagents(): boolean {
    return this.#bySubagents > 0;
  }

  get hasCached(): boolean {
    return this.#cached > 0;
  }

  /** "12k in (9k cached), 300 out". */
  get usage(): string {
    const cached = this.hasCached ? ` (${tokens(this.#cached)} cached)` : "";
    return `${tokens(this.#input)} in${cached}, ${tokens(this.#output)} out`;
  }

  /** Whatever is known so far, for the status line. */
  figures(window?: number): string[] {
    if (this.#context === undefined) return [];
    const used = this.#input > 0 ? [color.dim(this.usage)] : [];
    if (!window) return [color.dim(`context ${tokens(this.#context)}`), ...used];
    const percent = Math.ceil((100 * this.#context) / window);
    const paint = percent >= NEARLY_FULL ? color.yellow : color.dim;
    return [paint(`context ${percent}% of ${tokens(window)}`), ...used];
  }
}

/** "950", "1.2k", "128k", "1M". */
export function tokens(count: number): string {
  return new Intl.NumberFormat("en", { notation: "compact" }).format(count).replace("K", "k");
}
