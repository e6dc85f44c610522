import { useEffect, useMemo, useState } from "react";
import { useSearch } from "../../server/reads.ts";
import { hasWords, matching } from "../../text/matching.ts";
import { byName, type Filters, filtered, type Listed } from "./filters.ts";

const PAUSE_MS = 150;
const MOST_RANKED = 30;

interface Found {
  found: Listed[];
  /** The library's search has yet to answer. */
  searching: boolean;
  error: Error | null;
}

/** Ids and descriptions match at each key. After a pause, the library's own search ranks all but the matching ids. */
export function useFound(skills: Listed[], query: string, filters: Filters): Found {
  const [settled, setSettled] = useState(query);
  useEffect(() => {
    const timer = setTimeout(setSettled, PAUSE_MS, query);
    return () => clearTimeout(timer);
  }, [query]);
  const { data, error } = useSearch(
    settled === query ? query : "",
    filters.scope !== "all" || filters.status !== "all",
  );

  const byId = useMemo(() => new Map(byName(skills).map((skill) => [skill.id, skill])), [skills]);
  const found = useMemo(() => {
    const near = matching([...byId.values()], query);
    const fits = hasWords(query);
    const named = near.filter(({ id }) => fits(id)).length;
    const matches = data?.ids.flatMap((id) => byId.get(id) ?? []) ?? [];
    const ranked = filtered(matches, { ...filters, order: "name" }).slice(0, MOST_RANKED);
    return filtered([...new Set(near.toSpliced(named, 0, ...ranked))], filters);
  }, [byId, query, data, filters]);
  return { found, searching: query !== "" && !data && !error, error };
}
