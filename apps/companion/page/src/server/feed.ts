import type { FeedEvent } from "../../../src/feed.ts";
import { createStore } from "../store.ts";
import { refresh } from "./cache.ts";
import { api } from "./client.ts";
import { token } from "./token.ts";

const RETRY_MS = 500;
const listeners = new Set<(event: FeedEvent) => void>();

/** The state of the feed. `refused` is final: the token belongs to an earlier launch. */
export const connection = createStore<"live" | "lost" | "refused">("live");

/** Returns the function that stops listening. */
export function onFeed(listener: (event: FeedEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Keeps the event feed connected. A browser allows six connections to a server, so hidden windows disconnect, except
 * for the one that holds the lock, which still notifies of approvals.
 */
export function followFeed(): void {
  let hasLock = false;
  let source: EventSource | undefined;
  const reconsider = (): void => {
    if (!hasLock && document.hidden) source?.close();
    else if (!source || source.readyState === source.CLOSED) source = connect(reconsider);
  };
  navigator.locks.request("feed", () => {
    hasLock = true;
    reconsider();
    return new Promise(() => {});
  });
  document.addEventListener("visibilitychange", reconsider);
  reconsider();
}

/** Events are lost while disconnected, so each connection starts by fetching everything again. */
function connect(retry: () => void): EventSource {
  const source = new EventSource(`/api/events?token=${encodeURIComponent(token())}`);
  source.onopen = () => {
    connection.set("live");
    refresh();
  };
  // An EventSource does not say why it failed, and browsers differ in when they try again.
  source.onerror = async () => {
    source.close();
    const probe = await api.settings.$get().catch(() => undefined);
    if (Number(probe?.status) === 401) return connection.set("refused");
    if (!probe) connection.set("lost");
    setTimeout(retry, RETRY_MS);
  };
  source.onmessage = ({ data }) => {
    const event: FeedEvent = JSON.parse(data);
    if (event.type === "changed") refresh(event.topics);
    for (const listener of listeners) listener(event);
  };
  return source;
}
