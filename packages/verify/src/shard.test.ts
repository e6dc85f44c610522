import fc from "fast-check";
import { expect, test } from "vitest";
import { inShard } from "./shard.ts";

test("shards take each item once, in even parts, whatever the list's order", () => {
  const property = fc.property(fc.uniqueArray(fc.string()), fc.integer({ min: 1, max: 6 }), (ids, count) => {
    const items = ids.map((id) => ({ id }));
    const parts = Array.from({ length: count }, (_, at) =>
      inShard(at % 2 ? items.toReversed() : items, { index: at + 1, count }).map(({ id }) => id),
    );
    expect(parts.flat().sort()).toEqual(ids.toSorted());
    expect(Math.max(...parts.map(({ length }) => length))).toBe(Math.ceil(ids.length / count));
  });
  fc.assert(property, { seed: 1 });
});

test.each([0, 3, 1.5])("there is no shard %d of 2", (index) => {
  expect(() => inShard([], { index, count: 2 })).toThrow("Shards count from 1");
});
