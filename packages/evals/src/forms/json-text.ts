import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  modify,
  type Node,
  parseTree,
} from "jsonc-parser";
import type { Location } from "../cases/document.ts";

/** JSON that is changed in place, so that its comments, its layout and all that is not touched stay as they were. */
export class JsonText {
  text: string;
  #parsed?: { text: string; tree: Node | undefined };

  constructor(text: string) {
    this.text = text;
  }

  get(at: Location): unknown {
    const node = this.#nodeAt(at);
    return node && getNodeValue(node);
  }

  /** Sets a value, or with `undefined` removes it. An index of -1 adds to a list's end. */
  set(at: Location, value: unknown): void {
    const node = this.#nodeAt(at);
    if (value === undefined) {
      if (node) this.#remove(node.parent?.type === "property" ? node.parent : node);
    } else if (!node) this.#insert(at, value);
    else if (JSON.stringify(getNodeValue(node)) !== JSON.stringify(value))
      this.#splice(node.offset, node.offset + node.length, JSON.stringify(value));
  }

  #nodeAt(at: Location): Node | undefined {
    const { text } = this;
    if (this.#parsed?.text !== text)
      this.#parsed = { text, tree: parseTree(text, [], { allowTrailingComma: true }) };
    const { tree } = this.#parsed;
    return tree && findNodeAtLocation(tree, [...at]);
  }

  #insert(at: Location, value: unknown): void {
    const indent = /^[ \t]+(?=["{[])/m.exec(this.text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    this.text = applyEdits(this.text, modify(this.text, [...at], value, { formattingOptions }));
  }

  // jsonc-parser's own removal takes a neighbour's comment along, and breaks a list that is written on one line.
  #remove({ offset, length, parent }: Node): void {
    const previous = parent?.children?.findLast((child) => child.offset < offset);
    const after = this.#commaAt(offset + length);
    const before =
      after === undefined && previous ? this.#commaAt(previous.offset + previous.length) : undefined;
    if (after !== undefined) this.#splice(after, after + 1, "");
    const lead = this.text.slice(0, offset);
    const endsLine = /^[ \t]*[\r\n]/.test(this.text.slice(offset + length, offset + length + 200));
    const start = endsLine ? lead.replace(/\r?\n[ \t]*$/, "").length : offset;
    this.#splice(start, offset + length, "");
    if (before !== undefined) this.#splice(before, before + 1, "");
  }

  /** The place of the next token, if that is a comma. */
  #commaAt(offset: number): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(offset);
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  #splice(start: number, end: number, content: string): void {
    this.text = this.text.slice(0, start) + content + this.text.slice(end);
  }
}
