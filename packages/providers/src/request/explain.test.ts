import { describe, expect, it } from "vitest";
import { listModels } from "../index.ts";
import { type Answer, ask, json, refuse, says, serve, stream } from "../server.fixture.ts";

const KEY = ["inert", "key", "for", "tests"].join("-");

function page(status: number): Answer {
  return (response) =>
    response.writeHead(status, { "content-type": "text/html" }).end("<title>Welcome</title>");
}

describe.each(["openai", "anthropic"] as const)("%s: one line, and no retry, for", (api) => {
  it.each([
    [
      "a refused key",
      refuse(401, `Wrong key:\n${KEY}`),
      "unauthorized",
      "(401 Wrong key: [key]). Check LOCAL_KEY.",
    ],
    [
      "Gemini's refused key",
      json(400, [{ error: { message: "API key not valid." } }]),
      "unauthorized",
      "LOCAL_KEY",
    ],
    [
      "OpenAI's unknown model",
      refuse(404, "The model `small` does not exist"),
      "unknown-model",
      'no model "small"',
    ],
    [
      "Ollama's",
      refuse(404, 'model "small" not found, try pulling it first'),
      "unknown-model",
      "try pulling",
    ],
    [
      "vLLM's",
      json(404, { object: "error", message: "The model `small` does not exist." }),
      "unknown-model",
      "small",
    ],
    ["DeepSeek's", refuse(400, "Model Not Exist"), "unknown-model", "small"],
    ["OpenRouter's", refuse(400, "small is not a valid model ID"), "unknown-model", "small"],
    ["Gemini's", refuse(404, "models/small is not found for API version v1main"), "unknown-model", "small"],
    ["Anthropic's", refuse(404, "model: small"), "unknown-model", "small"],
    [
      "Groq's retired model",
      refuse(400, "The model `small` has been decommissioned"),
      "unknown-model",
      "small",
    ],
    ["OpenAI's", refuse(404, "The model `small` has been deprecated, learn more"), "unknown-model", "small"],
    ["a wrong path", json(404, { detail: "Not Found" }), "unreachable", "Check the base URL"],
    ["a web server's 404", page(404), "unreachable", "(404 Welcome)"],
    [
      "no credit",
      json(429, { error: { message: "Over quota", code: "insufficient_quota" } }),
      "rejected",
      "no credit",
    ],
    [
      "a model without tools",
      refuse(400, "small does not support tools"),
      "rejected",
      "choose another model",
    ],
    [
      "OpenAI's overflow",
      refuse(400, "This model's maximum context length is 8192 tokens"),
      "context-overflow",
      "8192",
    ],
    [
      "llama.cpp's",
      refuse(400, "request exceeds the available context size"),
      "context-overflow",
      "does not fit",
    ],
    [
      "Anthropic's",
      refuse(400, "prompt is too long: 9 tokens > 8 maximum"),
      "context-overflow",
      "does not fit",
    ],
    [
      "Gemini's",
      refuse(400, "The input token count (9) exceeds the maximum"),
      "context-overflow",
      "does not fit",
    ],
    [
      "an overflow inside a stream",
      stream({ type: "error", error: { message: "Context size has been exceeded." } }),
      "context-overflow",
      "does not fit",
    ],
  ])("%s", async (_, answer, code, words) => {
    const server = await serve(answer);
    const error = await ask(server[api]({ apiKey: KEY })).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "ModelError", code, message: expect.stringContaining(words) });
    expect(error.message).not.toContain("\n");
    expect(server.requests).toHaveLength(1);
  });

  it("a missing key", async () => {
    const server = await serve(refuse(401, "No key"));
    await expect(ask(server[api]())).rejects.toThrow(
      `${server.baseUrl} needs an API key (401 No key). Set LOCAL_KEY.`,
    );
  });

  it("a key that cannot be sent", async () => {
    const server = await serve(says("Ok"));
    await expect(ask(server[api]({ apiKey: `“${KEY}”` }))).rejects.toThrow("Check LOCAL_KEY.");
  });

  it("a refused connection", async () => {
    const server = await serve();
    server.close();
    const line = `Cannot reach ${server.baseUrl} (connection refused). Start the server, or check its address.`;
    await expect(ask(server[api]())).rejects.toThrow(line);
    await expect(listModels({ api, baseUrl: server.baseUrl })).rejects.toThrow(line);
  });

  it("an address without http://", async () => {
    const server = await serve(says("Ok"));
    const baseUrl = server.baseUrl.replace("http://", "");
    await expect(ask(server[api]({ baseUrl }))).rejects.toThrow("not an http:// or https:// address");
  });

  it("a web page in place of an API", async () => {
    const server = await serve(page(200));
    await expect(ask(server[api]())).rejects.toThrow("it answers with a web page");
    await expect(listModels({ api, baseUrl: server.baseUrl })).rejects.toThrow("it answers with a web page");
  });
});
