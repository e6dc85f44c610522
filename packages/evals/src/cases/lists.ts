import { type EvalDocument, type Location, plainKey } from "./document.ts";
import { isRecord } from "./fields.ts";
import { hasPrompt } from "./keys.ts";

const CASE_LISTS = ["evals", "cases", "testcases", "tests"];
const MAX_DEPTH = 6;

/** A value of a document, and where it is. */
export interface Located {
  value: unknown;
  at: Location;
}

/** The cases of a document, in whichever lists they are, and the keys of lists that were passed over. */
export function findCases({ value }: EvalDocument): { items: Located[]; passedOver: string[] } {
  const root = { value, at: [] };
  const usual = usualListsIn(value);
  if (usual.length === 0) return { items: itemsIn(root), passedOver: [] };
  const others = childrenOf(root).filter(({ at }) => !usual.some((list) => list.at[0] === at[0]));
  return {
    items: usual.flatMap((list) => {
      const found = itemsIn(list);
      // What is in such a list is meant as a case, so it gets a case's errors.
      return found.length > 0 ? found : childrenOf(list);
    }),
    passedOver: others
      .filter((other) => !isAboutTriggers(other) && itemsIn(other).some((item) => item.at.length > 1))
      .map(({ at }) => String(at[0])),
  };
}

/** The list that a document is, or those that it has under a usual key such as `evals`. */
export function usualListsIn(value: unknown): Located[] {
  if (Array.isArray(value)) return [{ value, at: [] }];
  return childrenOf({ value, at: [] }).filter(
    (child) => CASE_LISTS.includes(plainKey(String(child.at[0]))) && Array.isArray(child.value),
  );
}

/** The items of a list, or the values of an object. */
export function childrenOf({ value, at }: Located): Located[] {
  if (Array.isArray(value)) return value.map((child, index) => ({ value: child, at: [...at, index] }));
  return Object.entries(isRecord(value) ? value : {}).map(([key, child]) => ({
    value: child,
    at: [...at, key],
  }));
}

function itemsIn(place: Located): Located[] {
  if (isCase(place.value)) return [place];
  if (place.at.length >= MAX_DEPTH) return [];
  const children = childrenOf(place);
  if (Array.isArray(place.value) && place.value.some(isCase)) return children;
  const found = children.filter((child) => !isAboutTriggers(child)).flatMap(itemsIn);
  return found.length > 0 ? found : children.filter(isAboutTriggers).flatMap(itemsIn);
}

/** A group of cases may describe its `task` or `scenario` too. */
function isCase(value: unknown): boolean {
  return (
    hasPrompt(value) &&
    !usualListsIn(value).some((list) => childrenOf(list).some((each) => hasPrompt(each.value)))
  );
}

function isAboutTriggers({ at }: Located): boolean {
  return /trigger/i.test(String(at.at(-1)));
}
