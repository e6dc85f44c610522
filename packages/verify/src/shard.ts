import { MetierError } from "@metier/core";

/** One of `count` equal parts of a job that several machines share. `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** A shard's part of a list, or all of it without one. Items are dealt out by id, so each shard must have the same list. */
export function inShard<Item extends { id: string }>(items: readonly Item[], shard?: Shard): Item[] {
  if (!shard) return [...items];
  const { index, count } = shard;
  if (![index, count].every(Number.isSafeInteger) || index < 1 || index > count)
    throw new MetierError("bad-option", `There is no shard ${index} of ${count}. Shards count from 1.`);
  // The default order is the same in every locale.
  const ids = [...new Set(items.map(({ id }) => id))].sort();
  const own = new Set(ids.filter((_, place) => place % count === index - 1));
  return items.filter(({ id }) => own.has(id));
}
