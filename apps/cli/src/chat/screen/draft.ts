import { layOut } from "./layout.ts";

/** An open block that grows past this is cut, since it is laid out anew for each frame. */
const LONGEST_OPEN = 3_000;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;

/** Where a text can be cut, and the line that opened the code block there, if any. */
interface Cut {
  at: number;
  fence?: string;
  isBlockEnd?: boolean;
}

/** An answer that is still coming. Its finished blocks are laid out once, so a frame costs the same however long it is. */
export class Draft {
  #text = "";
  #width = 0;
  #rows: string[] = [];
  /** The text that `#rows` do not cover. */
  #open = "";
  /** Whether `#open` starts with a fence that was repeated after a cut. */
  #isReopened = false;
  #openRows?: string[];

  add(markdown: string): void {
    this.#text += markdown;
    this.#open += markdown;
    this.#openRows = undefined;
  }

  /** The rows that are settled, and those that may still change. */
  render(width: number): [settled: readonly string[], open: readonly string[]] {
    if (width !== this.#width) {
      [this.#width, this.#rows, this.#open, this.#isReopened] = [width, [], this.#text, false];
      this.#openRows = undefined;
    }
    if (!this.#openRows) {
      const cut = lastCut(this.#open);
      if (cut) this.#settle(cut);
      this.#openRows = this.#layOut(this.#open);
    }
    return [this.#rows, this.#openRows];
  }

  #settle({ at, fence, isBlockEnd }: Cut): void {
    const rows = this.#layOut(this.#open.slice(0, at));
    // A code block that is cut short is drawn with a closing fence.
    for (const row of fence ? rows.slice(0, -1) : rows) this.#rows.push(row);
    if (isBlockEnd && rows.length > 0) this.#rows.push("");
    this.#open = (fence ? `${fence}\n` : "") + this.#open.slice(at);
    this.#isReopened = fence !== undefined;
  }

  #layOut(markdown: string): string[] {
    const text = markdown.replace(/^\s*\n/, "").trimEnd();
    return text ? layOut({ kind: "answer", text }, this.#width).slice(this.#isReopened ? 1 : 0) : [];
  }
}

/** The start of the last block that stands by itself; in a block that is too long, the start of its last line or word. */
function lastCut(text: string): Cut | undefined {
  let [at, afterBlank] = [0, false];
  let fence: string | undefined;
  let block: Cut | undefined;
  let line: Cut | undefined;
  for (const row of text.split("\n").slice(0, -1)) {
    // An indented line or a list's item may go on with the block before it.
    if (!fence && afterBlank && /^(?![\s>]|[-*+] |\d+[.)] )./.test(row)) block = { at, isBlockEnd: true };
    else if (at > 0 && !afterBlank && row.trim() && !FENCE.test(row) && (fence || /^\S/.test(row)))
      line = { at, fence };
    const mark = FENCE.exec(row)?.[1];
    if (!fence) fence = mark && row;
    else if (mark === row.trim() && mark.startsWith(FENCE.exec(fence)?.[1] ?? "")) fence = undefined;
    afterBlank = !row.trim();
    at += row.length + 1;
  }
  const isNear = (cut: Cut | undefined) => cut && text.length - cut.at < LONGEST_OPEN;
  if (text.length < LONGEST_OPEN || isNear(block)) return block;
  if (isNear(line)) return line;
  const word = text.lastIndexOf(" ") + 1;
  return { at: isNear({ at: word }) ? word : text.length, fence };
}
