import { describeError } from "@metier/sdk";

/** The sdk's messages for these errors say to set a variable, which a running app cannot do. */
const IN_THE_APP: Partial<Record<string, string>> = {
  "no-model": "No model is set. Choose one in Settings.",
  "no-key": "This provider needs a key. Paste one in Settings.",
};

/** An error as the page shows it. */
export function pageErrorOf(error: unknown): { code: string; message: string } {
  const { code, message } = describeError(error);
  return { code, message: IN_THE_APP[code] ?? message };
}
