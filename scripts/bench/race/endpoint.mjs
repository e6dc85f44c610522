// A model on loopback that answers at once, over Chat Completions or the Responses API.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

export const ANSWER = "The plan is ready.";

const CHAT = [
  { choices: [{ index: 0, delta: { role: "assistant", content: ANSWER } }] },
  { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] },
  { choices: [], usage: { prompt_tokens: 4_000, completion_tokens: 5 } },
];
const message = {
  type: "message",
  id: "answer",
  role: "assistant",
  content: [{ type: "output_text", text: ANSWER }],
};
const RESPONSES = [
  { type: "response.created", response: { id: "only" } },
  { type: "response.output_item.done", item: message },
  { type: "response.completed", response: { id: "only" } },
];

const events = (list) => list.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const STREAMS = {
  "/v1/chat/completions": `${events(CHAT)}data: [DONE]\n\n`,
  "/v1/responses": events(RESPONSES),
};

/** Starts the endpoint. `requests` holds each model request's body, and the time at which all of it had arrived. */
export async function startEndpoint() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const stream = STREAMS[request.url];
    if (!stream) return response.writeHead(404).end();
    requests.push({ body: await buffer(request), at: performance.now() });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(stream);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
