import type { Anthropic } from "@anthropic-ai/sdk/client";
import type { Effort } from "../options.ts";
import type { MessagesQuirk } from "./quirks.ts";

/** Thinking tokens for a model that takes no effort. The API's least is 1,024. */
const BUDGETS = { minimal: 1024, low: 4000, medium: 10_000, high: 16_000, xhigh: 20_000, max: 24_000 };

/** The fields of a request that ask for this much thinking. */
export function thinkingFields(
  effort: Effort | undefined,
  maxTokens: number,
  quirks: ReadonlySet<MessagesQuirk>,
): Pick<Anthropic.MessageCreateParams, "thinking" | "output_config"> {
  if (!effort || quirks.has("rejects-thinking")) return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  if (quirks.has("needs-thinking-budget")) {
    const budget_tokens = Math.min(BUDGETS[effort], Math.floor(maxTokens * 0.75));
    return { thinking: { type: "enabled", budget_tokens } };
  }
  const thinking = { type: "adaptive" } as const;
  if (quirks.has("rejects-effort")) return { thinking };
  return { thinking, output_config: { effort: effort === "minimal" ? "low" : effort } };
}
