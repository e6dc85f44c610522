const KEPT_AT_EACH_END = 12_000;

/** The start and the end of a stream, in constant memory. */
export class HeadAndTail {
  #head = "";
  #tail = "";
  #length = 0;

  /** Of all that was added. */
  get length(): number {
    return this.#length;
  }

  add(text: string): void {
    const room = KEPT_AT_EACH_END - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-KEPT_AT_EACH_END);
    this.#length += text.length;
  }

  text(): string {
    if (this.#length <= 2 * KEPT_AT_EACH_END) return this.#head + this.#tail;
    const head = this.#head.replace(/[\ud800-\udbff]$/, "");
    const tail = this.#tail.replace(/^[\udc00-\udfff]/, "");
    return `${head}\n[… ${this.#length - head.length - tail.length} characters left out …]\n${tail}`;
  }
}
