import { Failure } from "./failure.ts";

const MIB = 1024 * 1024;
/** About four times the text of the longest reply that a hosted model gives, which is 128,000 tokens. */
const MAX_REPLY_CHARACTERS = 2 * MIB;
const MAX_PARTS = 1000;

/** All that the server sends for one request. A stream wraps each token in some 250 bytes. */
export const MAX_RESPONSE_BYTES = 64 * MIB;

export function tooLong(limit: number): Failure {
  return new Failure("too-long", `it passed ${limit / MIB} MiB`);
}

/** Counts a reply as it grows, and throws once it is too large. `parts` is how many calls or blocks it has so far. */
export function replyLimit(): (added: string, parts: number) => void {
  let characters = 0;
  return (added, parts) => {
    characters += added.length;
    if (characters > MAX_REPLY_CHARACTERS) throw tooLong(MAX_REPLY_CHARACTERS);
    if (parts > MAX_PARTS) throw new Failure("too-long", `it passed ${MAX_PARTS} calls`);
  };
}
