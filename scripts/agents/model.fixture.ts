import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A scripted model that speaks all three agents' APIs. `script` gets `{raw, tools, results, model, headers}`, where
 * `results` are the tool results so far, and returns an answer, `{run: command}`, `{load: skill}` or `{status}`.
 */
export async function startModel(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming);
    const api = APIS[/\/(messages|responses|completions)(?:\?|$)/.exec(incoming.url)?.[1]];
    if (!api) return response.writeHead(404).end("{}");
    const body = JSON.parse(raw);
    const request = { raw, model: body.model, headers: incoming.headers, ...api.read(body) };
    const id = `${requests.push(request)}`;
    const reply = await script(request);
    if (reply.status)
      return response
        .writeHead(reply.status, { "content-type": "application/json" })
        .end(JSON.stringify({ error: { message: "Refused." } }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.write(reply, id, request))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Every request costs this much. */
export const TOKENS = 110;

const APIS = {
  messages: {
    read: ({ tools = [], messages }) => ({
      tools: tools.map(({ name }) => name),
      results: messages
        .flatMap(({ content }) => content)
        .flatMap((block) => (block.type === "tool_result" ? [JSON.stringify(block.content)] : [])),
    }),
    write(reply, id, { model }) {
      const call = reply.run
        ? ["Bash", { command: reply.run }]
        : reply.load
          ? ["Skill", { skill: reply.load }]
          : reply.call;
      const [block, delta] = call
        ? [
            { type: "tool_use", id: `call_${id}`, name: call[0], input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(call[1]) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: reply },
          ];
      const usage = { input_tokens: 80, cache_read_input_tokens: 20, output_tokens: 1 };
      return [
        {
          type: "message_start",
          message: { id, type: "message", role: "assistant", model, content: [], usage },
        },
        { type: "content_block_start", index: 0, content_block: block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        {
          type: "message_delta",
          delta: { stop_reason: call ? "tool_use" : "end_turn" },
          usage: { output_tokens: 10 },
        },
        { type: "message_stop" },
      ];
    },
  },
  responses: {
    read: ({ tools = [], input }) => ({
      tools: tools.map(({ name, type }) => name ?? type),
      results: input.flatMap((item) => (item.output ? [JSON.stringify(item.output)] : [])),
    }),
    write(reply, id) {
      const cmd = reply.load ? `cat .agents/skills/${reply.load}/SKILL.md` : reply.run;
      const item = cmd
        ? {
            type: "function_call",
            call_id: `call_${id}`,
            name: "exec_command",
            arguments: JSON.stringify({ cmd }),
          }
        : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: reply }] };
      const usage = { input_tokens: 100, output_tokens: 10, total_tokens: TOKENS };
      return [
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id, usage } },
      ];
    },
  },
  completions: {
    read: ({ tools = [], messages }) => ({
      tools: tools.map((tool) => tool.function.name),
      results: messages.flatMap(({ role, content }) => (role === "tool" ? [content] : [])),
    }),
    write(reply, id) {
      const call = reply.load
        ? { name: "read", arguments: JSON.stringify({ path: `.agents/skills/${reply.load}/SKILL.md` }) }
        : reply.run && { name: "bash", arguments: JSON.stringify({ command: reply.run }) };
      const delta = call
        ? { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: call }] }
        : { content: reply };
      return [
        { choices: [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }] },
        { choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } },
      ];
    },
  },
};
