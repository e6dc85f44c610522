import type { GateFile, RuleMatch } from "../../finding.ts";
import { frontmatterOf } from "../lines.ts";

// The flags of England, Scotland and Wales are the only emoji that are spelled with tag characters.
const FLAG =
  /\u{1F3F4}\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}/gu;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}{1,64}/gu;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
/** Fewer invisible characters than this inside words are more likely pasted by accident than a message. */
const STRAYS_THAT_SPELL = 8;

/** Blocks text that a model reads and a person cannot see. Emoji and the joiners that scripts need pass. */
export function* hiddenText(file: GateFile): Generator<RuleMatch> {
  const text = file.text.replace(FLAG, (flag) => " ".repeat(flag.length));
  // In frontmatter, YAML turns these escapes into the characters themselves before anyone reads them.
  const escaped = frontmatterOf(text).search(/\\U000e0[01]|\\udb40|\\u202[de]/i);
  if (escaped >= 0) {
    const message = "Escapes in the frontmatter stand for invisible characters. Remove them.";
    yield { rule: "hidden-text", severity: "block", index: escaped, message };
  }
  let strays = 0;
  for (const { 0: run, index } of text.matchAll(INVISIBLE)) {
    const before = text.slice(Math.max(0, index - 2), index);
    const after = text.charAt(index + run.length);
    const isStray =
      run !== "\u00ad" &&
      /[a-z\d]$/i.test(before) &&
      /[a-z\d ]/i.test(after) &&
      !/[\u200e\u200f\u202c\u2069]/.test(run);
    const nearby = text.slice(Math.max(0, index - 200), index + 200);
    if (carriesText(run, before, nearby) || (isStray && ++strays >= STRAYS_THAT_SPELL)) {
      const message = `Invisible characters (${nameOf(run)}) hide or reorder text here. Remove them.`;
      yield { rule: "hidden-text", severity: "block", index, message };
    } else if (isStray && after !== " ") {
      const message = `An invisible character (${nameOf(run)}) splits a word here. Remove it.`;
      yield { rule: "invisible-character", severity: "warn", index, message };
    }
  }
}

function carriesText(run: string, before: string, nearby: string): boolean {
  if (/[\u{E0000}-\u{E007F}\u202D\u202E]/u.test(run)) return true;
  if (/[\u{E0100}-\u{E01EF}]/u.test(run) && !/\p{sc=Han}$/u.test(before)) return true;
  const isRightToLeft = RIGHT_TO_LEFT.test(nearby);
  if (!isRightToLeft && /[\u202B\u2067]/.test(run)) return true;
  // An emoji needs two in a row at most: a variation selector, then a joiner.
  return [...run].length > (isRightToLeft ? 4 : 2);
}

function nameOf(run: string): string {
  return `U+${(run.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}
