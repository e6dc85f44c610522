// A model on loopback that marks all it says with the task that it was given.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const WORDS = 1_000;
const WORD_MS = 10;

// A bare `echo` only looks, and would run without approval.
export const commandFor = (task) => `sh -c 'echo ${task}'`;
export const wordsFor = (task) => Array.from({ length: WORDS }, (_, index) => `${task}.${index} `);

/**
 * Has each task load a skill and run a command, and then answers it. No answer begins until all `count` wait for one,
 * and they advance a word each in turn, so all of them do stream at once.
 */
export async function startModel(count, skill) {
  const waiting = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const { messages } = await json(request);
    const [task] = /task-\d+/.exec(messages.find(({ role }) => role === "user").content);
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (messages.at(-1).role === "tool") {
      if (waiting.push({ response, words: wordsFor(task) }) === count) await answer(waiting);
      return;
    }
    // Some servers give every chat the same call ids.
    const calls = [
      ["skill", { name: skill }],
      ["bash", { command: commandFor(task) }],
    ].map(([name, input], index) => ({
      index,
      id: `call_${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    send(response, { delta: { role: "assistant", tool_calls: calls } });
    finish(response, "tool_calls");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    env: { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, METIER_MODEL: "scripted" },
    close: () => server.close().closeAllConnections(),
  };
}

async function answer(streams) {
  for (let index = 0; index < WORDS; index++) {
    for (const { response, words } of streams) send(response, { delta: { content: words[index] } });
    await sleep(WORD_MS);
  }
  for (const { response } of streams) finish(response, "stop");
}

export function send(response, choice) {
  response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
}

export function finish(response, reason) {
  send(response, { delta: {}, finish_reason: reason });
  response.end("data: [DONE]\n\n");
}
