import type { Warn } from "./adapter.ts";

/** A way in which a server departs from the usual request. */
export interface Quirk {
  /** Matches the server's rejection. */
  words: RegExp;
  /** What the user loses by the way round it. */
  warning?: [code: string, text: string];
}

export const REJECTS_REPLY_SCHEMA: Quirk = {
  words:
    /response[_ ]format|(text|output|output_config)[._ ]format|json[_ ]schema|structured[- _]output|grammar/i,
};

export const REJECTS_TEMPERATURE: Quirk = { words: /\btemperature\b/i };

export const REJECTS_TOOLS: Quirk = {
  words: /does not support tools|--enable-auto-tool-choice|tools param requires --jinja|support tool use/i,
  warning: [
    "tools-refused",
    "refuses tools, so it can only talk, and load no skill but by /skill or skills.router. Choose a model that calls tools, or turn that on in its server.",
  ],
};

export const EFFORT_IGNORED: Quirk["warning"] = [
  "reasoning-refused",
  "does not take this value of the setting `reasoning`, so it runs with its own default.",
];

/** The quirks that one server has shown. The table lists the likeliest cause of a rejection first. */
export class Quirks<Name extends string> {
  readonly known = new Set<Name>();
  readonly #table: readonly (readonly [Name, Quirk])[];
  readonly #warn: Warn;

  constructor(table: readonly (readonly [Name, Quirk])[], warn: Warn) {
    this.#table = table;
    this.#warn = warn;
  }

  /** Takes up the first quirk that fits the complaint and changes the body that was `sent`. False if none does. */
  learn(complaint: string, sent: unknown, bodyWith: (quirks: ReadonlySet<Name>) => unknown): boolean {
    const found = this.#table.find(
      ([name, { words }]) =>
        words.test(complaint) &&
        JSON.stringify(bodyWith(new Set([...this.known, name]))) !== JSON.stringify(sent),
    );
    if (!found) return false;
    const [name, { warning }] = found;
    if (warning && !this.known.has(name)) this.#warn(...warning);
    this.known.add(name);
    return true;
  }
}
