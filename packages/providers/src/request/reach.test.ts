import { once } from "node:events";
import { createServer as createPlainServer } from "node:http";
import { createServer } from "node:https";
import { selfSignedCertificate, startProxy } from "@metier/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { APIS, listModels } from "../index.ts";
import { ask, hang, json, ok, refuse, serve } from "../server.fixture.ts";

const TOKEN = ["inert", "token", "for", "tests"].join("-");
const ROUTES = { openai: "chat/completions", responses: "responses", anthropic: "messages" };

describe.each(APIS)("%s", (api) => {
  it("keeps the query of its address, and sends its headers, with every request", async () => {
    const server = await serve(ok, ok, json(200, { data: [] }));
    const options = { apiKey: "a", headers: { "Api-Key": "b", Authorization: "c" } };
    const baseUrl = `${server.baseUrl}?api-version=7`;
    await ask(server[api]({ ...options, baseUrl }));
    await ask(server[api]({ ...options, baseUrl: `${server.baseUrl}/${ROUTES[api]}?api-version=7` }));
    await listModels({ ...options, api, baseUrl });
    const route = `/v1/${ROUTES[api]}?api-version=7`;
    const headers = { "api-key": "b", authorization: "c" };
    expect(server.requests).toMatchObject(
      [route, route, expect.stringMatching(/^\/v1\/models\?api-version=7(&|$)/)].map((url) => ({
        url,
        headers,
      })),
    );
  });
});

it("masks a header's value that the server quotes back", async () => {
  const server = await serve(refuse(401, `Bad token ${TOKEN}`));
  await expect(ask(server.openai({ headers: { authorization: `Bearer ${TOKEN}` } }))).rejects.toThrow(
    "(401 Bad token [key]). Check LOCAL_KEY and providers.local.headers.",
  );
});

it("names the header that an identity-linked key needs", async () => {
  const server = await serve(
    refuse(400, "anthropic-workspace-id is required when authenticating with an identity-linked API key"),
  );
  await expect(ask(server.anthropic())).rejects.toThrow(
    "Set providers.local.headers.anthropic-workspace-id.",
  );
});

describe("a proxy", () => {
  async function untrustedServer() {
    const server = createServer(selfSignedCertificate());
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return `https://127.0.0.1:${server.address().port}/v1`;
  }

  it.each([
    [undefined, 1],
    ["example.com, 127.0.0.1", 0],
    ["*", 0],
  ])(
    "with the exceptions %s gets %i tunnels, and a certificate's error names the remedy",
    async (except, tunnels) => {
      const [proxy, baseUrl, models] = [await startProxy(), await untrustedServer(), await serve()];
      const model = models.openai({
        baseUrl,
        proxy: { url: proxy.url.replace("http://", "me:secret@"), except },
      });
      await expect(ask(model)).rejects.toThrow(/certificate .* is not trusted .* NODE_EXTRA_CA_CERTS/);
      expect(proxy.tunnels).toEqual(
        Array(tunnels).fill({ to: new URL(baseUrl).host, authorization: `Basic ${btoa("me:secret")}` }),
      );
    },
  );

  it("that refuses is named, without its password", async () => {
    const [proxy, baseUrl, models] = [
      await startProxy({ status: 407 }),
      await untrustedServer(),
      await serve(),
    ];
    const model = models.openai({ baseUrl, proxy: { url: proxy.url.replace("//", "//me:secret@") } });
    await expect(ask(model)).rejects.toThrow(
      `Cannot reach ${baseUrl} (the proxy answered 407). Check its address, HTTPS_PROXY (or HTTP_PROXY) and NO_PROXY.`,
    );
  });

  it("carries plain HTTP too, but never to this machine", async () => {
    const [proxy, local] = [await serve(ok), await serve(ok)];
    const options = { proxy: { url: new URL(proxy.baseUrl).origin } };
    expect(
      (await ask(local.openai({ ...options, baseUrl: "http://models.invalid/v1" }))).message.content,
    ).toBe("Ok");
    await ask(local.openai(options));
    expect(proxy.requests.map(({ url }) => url)).toEqual(["http://models.invalid/v1/chat/completions"]);
  });

  it.each([
    ["the time limit", { idleTimeoutMs: 50 }, /nothing came for 0.05 s/],
    ["an interruption", {}, /abort/],
  ])("that never opens its tunnel is left at %s", async (cause, options, message) => {
    const [stop, closings] = [new AbortController(), []];
    const proxy = createPlainServer().on("connect", (_request, socket) => {
      closings.push(once(socket.resume(), "end").finally(() => socket.destroy()));
      if (cause === "an interruption") stop.abort();
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const url = `http://127.0.0.1:${proxy.address().port}`;
    const model = (await serve()).openai({
      ...options,
      baseUrl: "https://models.invalid/v1",
      proxy: { url },
    });
    await expect(ask(model, {}, stop.signal)).rejects.toThrow(message);
    await Promise.all(closings);
  });

  it("lets a reply be interrupted", async () => {
    const stop = new AbortController();
    const proxy = await serve((response) => hang(": ping\n\n")(response).then(() => stop.abort()));
    const model = proxy.openai({
      baseUrl: "http://models.invalid/v1",
      proxy: { url: new URL(proxy.baseUrl).origin },
    });
    await expect(ask(model, {}, stop.signal)).rejects.toMatchObject({ name: "AbortError" });
  });
});
