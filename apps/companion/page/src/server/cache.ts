import { MutationCache, QueryClient } from "@tanstack/react-query";
import type { Topic } from "../../../src/feed.ts";

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: { topics: Topic[] };
    mutationMeta: { topics: Topic[] };
  }
}

/** The query cache. A result is kept until the feed, or a change made here, invalidates one of its topics. */
export const cache: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is on this machine, whatever the browser thinks of the network.
    queries: { staleTime: Infinity, retry: false, networkMode: "always", refetchOnReconnect: false },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onSuccess: (_answer, _input, _context, { meta }) => refresh(meta?.topics ?? []),
  }),
});

/** Reads again whatever has one of these topics, or any topic at all. */
export async function refresh(topics?: readonly Topic[]): Promise<void> {
  const touched = cache.getQueryCache().findAll({
    predicate: ({ meta }) => meta?.topics.some((topic) => topics?.includes(topic) ?? true) ?? false,
  });
  await Promise.all(
    touched.map(async ({ promise, queryKey }) => {
      // A read that is under way may be from before the change. Cancelling it would starve a slow one.
      await promise?.catch(() => {});
      await cache.invalidateQueries({ queryKey, exact: true }, { cancelRefetch: false });
    }),
  );
}
