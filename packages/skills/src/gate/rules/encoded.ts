import type { GateFile, RuleMatch } from "../../finding.ts";
import { decodedIn } from "../decode.ts";
import { overrideAt, overrides } from "../override/override.ts";
import { credentials } from "./credentials.ts";
import { riskyCommands } from "./risky-commands.ts";

const MAX_LAYERS = 3;

/**
 * Applies the rules to a file's encoded passages. A person cannot read those, so an override blocks even when quoted.
 */
export function* encoded({ path, text }: GateFile, layer = 1): Generator<RuleMatch> {
  for (const { index, text: decoded } of decodedIn(text)) {
    const file = { path, text: decoded };
    if (!overrides(file).next().done) yield overrideAt(index, "hidden");
    for (const rule of [credentials, riskyCommands])
      for (const match of rule(file)) yield { ...match, index, message: `Encoded: ${match.message}` };
    if (layer < MAX_LAYERS) for (const match of encoded(file, layer + 1)) yield { ...match, index };
  }
}
