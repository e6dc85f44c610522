/** A file's lines, without its BOM or line endings. */
export function linesOf(bytes: Uint8Array): string[] {
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  return lines.at(-1) ? lines : lines.slice(0, -1);
}

/** Text with no BOM and with LF line endings, as a model writes it. */
export function plain(text: string): string {
  return text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
}

/** Plain text with the line ending that most of `original` has. */
export function withEndingsOf(original: string, text: string): string {
  const crlf = original.split("\r\n").length - 1;
  const all = original.split("\n").length - 1;
  return crlf * 2 > all ? text.replaceAll("\n", "\r\n") : text;
}

/** Cuts text to `limit` characters and adds an ellipsis, without splitting a surrogate pair. */
export function clipEnd(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** A number with its noun: "1 line", "2 lines". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
