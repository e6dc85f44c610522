import * as z from "zod";
import { Conversation, defineTool, runAgent } from "../index.ts";

export const echo = defineTool({
  name: "echo",
  description: "",
  schema: z.object({ text: z.string() }),
  run: ({ text }) => text,
});

export async function turn({
  tools = [echo],
  text = "go",
  images,
  conversation = new Conversation(),
  onEvent = () => {},
  ...options
}) {
  await conversation.append({ role: "user", content: text, images });
  const events = [];
  for await (const event of runAgent({
    conversation,
    prepare: () => ({ system: "system", tools }),
    ...options,
  })) {
    events.push(event);
    onEvent(event);
  }
  const results = events.filter(({ type }) => type === "tool-end").map(({ result }) => result);
  return { events, results, end: events.at(-1), conversation };
}
