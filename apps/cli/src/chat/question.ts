import type { Question } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { oneLine, plain } from "../terminal/text.ts";
import type { View } from "./view.ts";

const OWN_WORDS = "Your answer? (Enter to skip)";
const MENU_MARGIN = 10;

/** Puts the model's question to the user, who can always answer in words of their own. */
export async function askQuestion(view: View, { question, options }: Question): Promise<string | undefined> {
  const labels = options.map((option) => plain(oneLine(option)));
  // The menu cuts a row at the window's edge.
  const isCut = labels.some(({ length }) => length > process.stdout.columns - MENU_MARGIN);
  const spelledOut = isCut ? labels.map((label, index) => `${index + 1}. ${label}`) : [];
  view.print({
    kind: "note",
    mark: color.yellow("?"),
    text: [color.bold(plain(question)), ...spelledOut].join("\n"),
  });
  if (options.length === 0) return view.ask(OWN_WORDS, "", { breaksIn: true });
  const choices = [...labels, "Something else"].map((label, value) => ({
    value,
    label,
    key: String(value + 1),
  }));
  const chosen = await view.choose("Which?", choices);
  return chosen === undefined ? undefined : (options[chosen] ?? view.ask(OWN_WORDS));
}
