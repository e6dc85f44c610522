import fc from "fast-check";
import { expect, test } from "vitest";
import { foldLedger, growingLedger } from "./fold.ts";
import { ledgerText, minute } from "./ledger.fixture.ts";

const row = fc.record({
  op: fc.constantFrom("create", "corroborate", "update", "invalidate"),
  id: fc.constantFrom("a", "b", "c"),
  topic: fc.constant("build"),
  statement: fc.constantFrom("One.", "Two."),
  at: fc.nat(5).map(minute),
});

test("a growing ledger has the facts of a whole fold, whatever is added or taken back", () => {
  fc.assert(
    fc.property(fc.array(row), fc.array(fc.nat(12)), (rows, lengths) => {
      const factsOf = growingLedger(2);
      for (const text of lengths.map((length) => ledgerText(...rows.slice(0, length))))
        expect(factsOf(text)).toEqual(foldLedger(text, 2).facts);
    }),
  );
});
