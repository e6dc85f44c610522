import { readFileSync } from "node:fs";
import { MetierError } from "@metier/sdk";
import writeFileAtomic from "write-file-atomic";

/** The sdk's message about a wrong setting begins with its place. */
const PLACE = /^(.+?config\.yaml):(\d+): /;
const MAY_BE_SECRET = /:\/\/\S*[@?]|authorization|key|token|secret|password/i;

/** Why the settings cannot be read. */
export interface SettingsProblem {
  message: string;
  /** The first wrong line, unless it may hold a credential. The rest of the file never reaches the page. */
  line?: { file: string; number: number; text: string };
}

/** What is wrong with the settings, if `read` fails on them. */
export async function settingsProblem(read: () => Promise<unknown>): Promise<SettingsProblem | undefined> {
  try {
    await read();
    return undefined;
  } catch (error) {
    if (!(error instanceof MetierError)) throw error;
    const { message } = error;
    const [, file, number] = PLACE.exec(message) ?? [];
    const text = file && linesOf(file)[Number(number) - 1]?.trimEnd();
    if (!file || !text || MAY_BE_SECRET.test(text)) return { message };
    return { message, line: { file, number: Number(number), text } };
  }
}

/** Replaces the wrong line, or takes it out if `text` is blank. Every other byte stays. */
export function mendLine({ line }: Partial<SettingsProblem> = {}, was: string, text: string): void {
  if (line?.text !== was)
    throw new MetierError("stale-settings", "The file has changed since it was shown. Look at it again.");
  const lines = linesOf(line.file).map((old, index) => {
    if (index !== line.number - 1) return old;
    return text.trim() && text + old.slice(was.length);
  });
  writeFileAtomic.sync(line.file, lines.join(""));
}

/** Each with its line end. */
function linesOf(file: string): string[] {
  return readFileSync(file, "utf8").split(/(?<=\n|\r(?!\n))/);
}
