import { type Message, retainedIn } from "@metier/core";

/** The tools that can wait until they are needed, and the words that call for each. */
const CUES = new Map([
  ["web_fetch", /https?:\/\/|\bwww\.|web.?(?:fetch|page|site)|\b(?:url|online|internet)\b/i],
  ["task", /sub.?agents?\b|\bin parallel\b|\b(?:task|agent)\W{0,2} tool\b|\buse task\b|`task`/i],
  ["ask_user", /ask.?user|\bask (?:me|the user)\b|\binterview me\b/i],
]);

/** Below this, a model is likely small enough for further tools to distract it. */
export const SMALL_WINDOW = 64_000;

/** Remembers which of those tools a conversation has called for: in the user's words, in a skill, or by a call. */
export class NeededTools {
  readonly #waiting = new Map(CUES);
  #read = 0;

  /** The tools that nothing in `transcript` has called for yet. */
  unneededIn(transcript: readonly Message[]): Set<string> {
    for (const message of transcript.slice(this.#read)) {
      const skills = [...retainedIn([message]).values()].map(({ text }) => text);
      const texts = message.role === "user" ? [message.content, ...skills] : skills;
      for (const [name, cue] of this.#waiting)
        if ((message.role === "tool" && message.name === name) || texts.some((text) => cue.test(text)))
          this.#waiting.delete(name);
    }
    this.#read = transcript.length;
    return new Set(this.#waiting.keys());
  }
}
