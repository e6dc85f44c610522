import type { SessionEvent } from "@metier/sdk";
import { color } from "../terminal/output.ts";

const NEARLY_FULL = 70;

/** Counts the tokens that a session has used since it was opened, and those in its context. */
export class Meter {
  #input = 0;
  #cached = 0;
  #output = 0;
  #context?: number;

  count(event: SessionEvent): void {
    if (event.type === "compaction") this.#context = event.after;
    if (event.type !== "reply") return;
    this.#input += event.usage?.inputTokens ?? 0;
    this.#cached += event.usage?.cachedTokens ?? 0;
    this.#output += event.usage?.outputTokens ?? 0;
    this.#context = event.contextTokens;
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
