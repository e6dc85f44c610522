import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { applyChange, type ChatView } from "../../../src/chat-view.ts";
import type { FeedEvent } from "../../../src/feed.ts";
import { cache } from "../server/cache.ts";
import { answerTo, api } from "../server/client.ts";
import { onFeed } from "../server/feed.ts";

type LiveView = ChatView & { revision: number };
type ChatEvent = Extract<FeedEvent, { type: "chat" }>;

onFeed((event) => {
  if (event.type === "chat")
    cache.setQueryData<LiveView>(["chat", event.id], (view) => view && advance(view, event));
});

/** A chat as the server has it, kept up by the feed. */
export function useChat(id: string): UseQueryResult<LiveView> {
  // A change from the feed would mark a kept view as fresh, though it may have missed others. So none is kept.
  return useQuery({
    queryKey: ["chat", id],
    meta: { topics: ["sessions"] },
    queryFn: () => read(id),
    gcTime: 0,
  });
}

/** Fetches a chat. Events that arrive during the request are applied to its answer. */
async function read(id: string): Promise<LiveView> {
  const meanwhile: ChatEvent[] = [];
  const stop = onFeed((event) => event.type === "chat" && event.id === id && meanwhile.push(event));
  const view = await answerTo(api.chats[":id"].$get({ param: { id } })).finally(stop);
  return meanwhile.reduce<LiveView>(advance, view);
}

function advance(view: LiveView, { revision, change }: ChatEvent): LiveView {
  return revision > view.revision ? { ...applyChange(view, change), revision } : view;
}
