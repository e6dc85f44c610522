import type { Session } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";
import type { Meter } from "./meter.ts";

/** The parts of the line under the editor: the modes, the model and its figures. */
export function statusOf(session: Session | undefined, meter: Meter): string[] {
  return [
    ...(session?.planning ? [color.cyan("plan")] : []),
    ...(session?.auto ? [color.yellow("auto")] : []),
    color.dim(plain(session?.model.id ?? "no model: /model")),
    ...meter.figures(session?.model.contextWindow),
  ];
}
