import { mentionedFiles } from "@metier/sdk";
import { said } from "./entries.ts";
import type { View } from "./view.ts";

export function filesIn(message: string): string[] {
  return mentionedFiles(message, process.cwd());
}

/** Takes the messages that the model should read at its next step. A command or a skill waits, as does all after it. */
export function takeSteering(view: View): { text: string; files: string[] }[] {
  const messages = view.takeQueued((message) => !/^\s*[/!]/.test(message));
  for (const message of messages) view.print(said(message));
  return messages.map((text) => ({ text, files: filesIn(text) }));
}
