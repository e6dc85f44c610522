import { once } from "node:events";
import { createServer } from "node:https";
import { join } from "node:path";
import { createUser, selfSignedCertificate, startProxy } from "@metier/testkit";
import { expect, onTestFinished, test } from "vitest";

test("a run goes through HTTPS_PROXY unless NO_PROXY says not, trusts NODE_EXTRA_CA_CERTS, and shows cached tokens", async () => {
  const tls = selfSignedCertificate();
  const usage = { prompt_tokens: 3000, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 2500 } };
  const reply = { choices: [{ delta: { content: "Hello." }, finish_reason: "stop" }], usage };
  const server = createServer(tls, (_, response) => response.end(`data: ${JSON.stringify(reply)}\n\n`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const [user, proxy] = [createUser({ home: { "ca.pem": tls.cert } }), await startProxy()];
  const host = `127.0.0.1:${server.address().port}`;
  const env = {
    OPENAI_BASE_URL: `https://${host}/v1`,
    METIER_MODEL: "any",
    HTTPS_PROXY: proxy.url,
    NODE_EXTRA_CA_CERTS: join(user.home, "ca.pem"),
  };
  expect(await user.metier(["run", "hello"], { env })).toMatchObject({
    stdout: "Hello.\n",
    stderr: "· Tokens: 3k in (2.5k cached), 5 out\n",
  });
  expect(proxy.tunnels).toContainEqual({ to: host });

  proxy.tunnels.length = 0;
  const direct = await user.metier(["run", "hello"], { env: { ...env, no_proxy: "127.0.0.1" } });
  expect([direct.stdout, proxy.tunnels]).toEqual(["Hello.\n", []]);
});
