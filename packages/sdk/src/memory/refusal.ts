import { scanFiles } from "@metier/library";
import type { Finding } from "@metier/skills";
import { maskCredentials } from "@metier/skills";

/** In characters. A fact is one sentence; what needs more is a skill. */
const LONGEST_STATEMENT = 500;

/** Why the gate blocks a text, if it does. */
export function gateRefusal(text: string): Promise<string | undefined> {
  return refusalFor(text, ({ severity }) => severity === "block");
}

/** Why these words may not enter the ledger, if they may not. Each is scanned alone, so none can frame another. */
export async function refusalOf(...texts: string[]): Promise<string | undefined> {
  for (const text of texts) {
    if (text.length > LONGEST_STATEMENT)
      return `It has over ${LONGEST_STATEMENT} characters. Say it in one sentence, or write a skill.`;
    // The ledger is committed and never rewritten, so a doubt about a secret is enough.
    const refusal = await refusalFor(
      text,
      ({ severity, rule }) => severity === "block" || rule === "credential",
    );
    if (refusal) return refusal;
    if (maskCredentials(text) !== text)
      return "It holds a password, key or token. Name the variable, and leave out its value.";
  }
  return undefined;
}

async function refusalFor(text: string, counts: (finding: Finding) => boolean): Promise<string | undefined> {
  const file = { path: "SKILL.md", bytes: Buffer.from(text), executable: false };
  const found = (await scanFiles({ files: [file] }, { blocksOnly: true })).findings.find(counts);
  return found && `The gate blocks it (${found.rule}): ${found.message}`;
}
