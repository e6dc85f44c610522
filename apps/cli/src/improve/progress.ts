import type { ImproveProgress } from "@metier/sdk";
import { printNote } from "../terminal/output.ts";
import { progress } from "../terminal/progress.ts";
import { plural, thousands } from "../terminal/text.ts";
import { percent } from "../verify/figures.ts";
import { roundLine } from "./render.ts";

/** Shows an improvement's round, score and tokens on stderr: a line for each step, and one that counts the runs. */
export function improveProgress(): { onProgress(event: ImproveProgress): void; done(): void } {
  const line = progress();
  let best: number | undefined;
  return {
    done: line.done,
    onProgress(event) {
      if (event.type === "start") return printNote(announcement(event));
      const tokens = plural(event.tokens, "token");
      if (event.type === "round") {
        if (event.result.outcome === "kept") best = event.result.score;
        return printNote(`${roundLine(event.result)} (${tokens})`);
      }
      if (event.type === "editing") {
        best = event.score;
        return printNote(
          `Round ${event.round}: asking the editor, at a score of ${percent(best)} (${tokens})`,
        );
      }
      const score = best === undefined ? "" : `, working score ${percent(best)}`;
      line.update(`${stageName(event.round)}: ${event.done} of ${event.total} runs${score}, ${tokens}`);
    },
  };
}

function stageName(round: number | "held-out"): string {
  if (round === "held-out") return "Held out";
  return round === 0 ? "As it is" : `Round ${round}`;
}

function announcement(start: Extract<ImproveProgress, { type: "start" }>): string {
  const { id, aim, working, heldOut, uses, maxRounds, maxTokens, resumed } = start;
  const parts = [
    `${working} ${aim === "triggers" ? "queries" : "cases"} to work on`,
    `${heldOut} held out${uses > 0 ? ` (used ${plural(uses, "time")} before)` : ""}`,
    `at most ${plural(maxRounds, "round")}${resumed.length > 0 ? ` (${resumed.length} kept from before)` : ""}`,
    `within ${thousands(maxTokens)} tokens`,
  ];
  return `Improving ${id}: ${parts.join(", ")}.`;
}
