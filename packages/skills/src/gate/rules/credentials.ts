import type { GateFile, RuleMatch } from "../../finding.ts";
import { findSecrets } from "../secrets.ts";

/** Blocks real credentials and private keys, and warns of generated values under a secret's name. */
export function* credentials({ text }: GateFile): Generator<RuleMatch> {
  for (const { kind, start, certain } of findSecrets(text)) {
    // Each line of a key is a secret to mask, but the key is one finding.
    const index = kind === "a private key" ? text.lastIndexOf("-----BEGIN", start) : start;
    const message = `This holds ${kind}. Take it out, revoke it, and read it from the environment instead.`;
    yield { rule: "credential", severity: certain ? "block" : "warn", index, message, secret: true };
  }
}
