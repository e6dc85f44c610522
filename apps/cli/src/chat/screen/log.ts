import type { Entry } from "../entries.ts";
import { Draft } from "./draft.ts";
import { layOut } from "./layout.ts";

/** What has been said, and the answer that is still coming. Each entry is laid out once for a width. */
export class Log {
  /** The number of rows when it was last drawn. */
  height = 0;
  readonly #entries: Entry[] = [];
  #rows: string[] = [];
  #laidOut = 0;
  #width = 0;
  #draft?: Draft;

  add(entry: Entry): void {
    this.#entries.push(entry);
  }

  stream(markdown: string): void {
    if (markdown.trim()) this.#draft ??= new Draft();
    this.#draft?.add(markdown);
  }

  endStream(): void {
    this.#draft = undefined;
  }

  render(width: number): string[] {
    if (width !== this.#width) {
      this.#width = width;
      this.#rows = [];
      this.#laidOut = 0;
    }
    for (const entry of this.#entries.slice(this.#laidOut)) {
      const before = this.#entries[this.#laidOut++ - 1];
      if (before && !(before.kind === "step" && entry.kind === "step")) this.#rows.push("");
      for (const row of layOut(entry, width)) this.#rows.push(row);
    }
    const rows = this.#rows.concat(...(this.#draft ? ["", ...this.#draft.render(width)] : []));
    this.height = rows.length;
    return rows;
  }
}
