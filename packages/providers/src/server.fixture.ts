import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Message, Model, ModelEvent, ModelRequest } from "@metier/core";
import { onTestFinished } from "vitest";
import { anthropicModel, createModel, type ModelOptions, openaiModel } from "./index.ts";

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: { messages: Record<string, unknown>[]; [field: string]: unknown };
  /** Tells connections apart. */
  port: number | undefined;
}

export type Answer = (response: ServerResponse, request: Received) => unknown;

/** A server on loopback that gives these answers in turn, and the last one from then on. */
export async function serve(...answers: Answer[]) {
  const requests: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const { url = "", headers, socket } = incoming;
    const raw = await text(incoming);
    const request = { url, headers, raw, body: JSON.parse(raw || "{}"), port: socket.remotePort };
    answers[Math.min(requests.push(request), answers.length) - 1]?.(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const options = { id: "local:small", model: "small", baseUrl, keyName: "LOCAL_KEY", retryDelayMs: 1 };
  return {
    baseUrl,
    requests,
    close,
    openai: (more?: Partial<ModelOptions>) => openaiModel({ ...options, ...more }),
    responses: (more?: Partial<ModelOptions>) => createModel({ ...options, ...more, api: "responses" }),
    anthropic: (more?: Partial<ModelOptions>) => anthropicModel({ ...options, ...more }),
  };
}

/** A string goes out as it is. An object is an event's data, and its `type` the event's name. */
export type StreamEvent = string | Record<string, unknown>;

function encode(event: StreamEvent): string {
  if (typeof event === "string") return event;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/** Sends events and leaves the response open. */
export function hang(...events: StreamEvent[]): (response: ServerResponse) => Promise<void> {
  return (response) =>
    new Promise((flushed) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.write(events.map(encode).join(""), () => flushed());
    });
}

export function stream(...events: StreamEvent[]): Answer {
  return (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(encode).join(""));
}

export function json(status: number, body: unknown, headers = {}): Answer {
  return (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function refuse(status: number, message: string, headers = {}): Answer {
  return json(status, { error: { message } }, headers);
}

export const DONE = "data: [DONE]\n\n";

export function delta(fields: object, finish: string | null = null) {
  return { choices: [{ index: 0, delta: fields, finish_reason: finish }] };
}

/** A whole Chat Completions answer. */
export function says(content: string): Answer {
  return stream(delta({ content }), delta({}, "stop"), DONE);
}

/** A whole Responses answer. */
export function responds(...output: object[]): Answer {
  const items = output.map((item) => ({ type: "response.output_item.done", item }));
  return stream(...items, { type: "response.completed", response: { status: "completed", output } });
}

export function outputText(text: string) {
  return { type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text }] };
}

/** Says "Ok" in the API that the request is for. */
export const ok: Answer = (response, received) => {
  const path = received.url.replace(/\?.*/, "");
  const message = stream(
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "Ok" } },
    { type: "message_stop" },
  );
  const answer = path.endsWith("/messages")
    ? message
    : path.endsWith("/responses")
      ? responds(outputText("Ok"))
      : says("Ok");
  return answer(response, received);
};

/** Refuses each request that `complaint` has words for. */
export function picky(complaint: (request: Received) => string | false | undefined): Answer {
  return (response, received) => {
    const words = complaint(received);
    return (words ? refuse(400, words) : ok)(response, received);
  };
}

/** Answers by path, and with 404 elsewhere. */
export function routes(table: Record<string, Answer>): Answer {
  return (response, received) =>
    (table[received.url] ?? table[received.url.replace(/\?.*/, "")] ?? refuse(404, "Not Found"))(
      response,
      received,
    );
}

export function user(content: string): Message {
  return { role: "user", content };
}

export function request(more?: Partial<ModelRequest>): ModelRequest {
  return { system: "Be brief.", messages: [user("Hello")], tools: [], ...more };
}

/** Reads a model's stream to its end. */
export async function ask(model: Model, more?: Partial<ModelRequest>, signal = new AbortController().signal) {
  const events: ModelEvent[] = [];
  for await (const event of model.stream(request(more), signal)) events.push(event);
  const reply = events.pop();
  if (reply?.type !== "reply") throw new Error("The stream did not end with a reply.");
  return { ...reply, events };
}
