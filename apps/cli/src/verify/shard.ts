import { InvalidArgumentError } from "@commander-js/extra-typings";
import type { Shard } from "@metier/sdk";

/** The `--shard` flag, with which a CI matrix shares a command's skills. */
export const SHARD = [
  "--shard <i>/<n>",
  "take the i-th of n parts of the skills, as in 2/4",
  shardOf,
] as const;

function shardOf(value: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(value)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("It must be like 2/4: the second of four parts, counted from 1.");
}
