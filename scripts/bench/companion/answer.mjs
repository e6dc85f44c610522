// Draws one long answer in Chromium: as it streams, and again when its chat is opened.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { setImmediate as yieldToSocket } from "node:timers/promises";
import { chromium } from "playwright-core";
import { withCompanion } from "./app.mjs";
import { finish, send } from "./model.mjs";

export const ANSWER_BYTES = 90_000;
const PIECE = 4;
const LAST_WORDS = "That is all of it.";

const section = (n) => `## Step ${n}

The **cart** keeps its lines in \`cart-${n}.ts\`, and each total is worked out *once*, when a line changes. A refund
goes back through the same code, as https://example.com/refunds/${n} explains, so that no cent is lost to rounding.

- Read the order, and check its [status](https://example.com/status)
- Work out the tax for each line
- Save it, and tell the customer

\`\`\`ts
const total${n} = lines.reduce((sum, line) => sum + line.price * line.count, 0);
\`\`\`

| Case | Total |
|---|---|
| Empty | 0 |
| One line | ${n} |

`;

/** The time until the last words are drawn, and the page's processor time meanwhile, in ms. Nothing without Chromium. */
export async function measureAnswer(home, signal) {
  const executablePath = findChromium();
  if (!executablePath) return undefined;
  const model = await startTalker();
  const browser = await chromium.launch({ executablePath });
  try {
    return await withCompanion(home, { env: model.env, signal }, async ({ address }) => {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
      const devtools = await page.context().newCDPSession(page);
      await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
      await page.goto(address);
      const field = page.getByRole("textbox", { name: "Message" });
      await field.fill("Explain the cart");
      await field.press("Enter");
      const stream = await model.asked;
      const streamed = await timeDrawing(page, devtools, () => dictate(stream));
      await page.getByRole("link", { name: "New chat" }).click();
      const listed = await page.getByRole("link", { name: "Explain the cart" }).elementHandle();
      await page.getByRole("log").waitFor({ state: "detached" });
      return {
        streamed,
        opened: await timeDrawing(page, devtools, () => listed.evaluate((link) => link.click())),
      };
    });
  } finally {
    await browser.close();
    model.close();
  }
}

async function timeDrawing(page, devtools, begin) {
  const busy = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
      .value * 1000;
  const [before, start] = [await busy(), performance.now()];
  await begin();
  const isDrawn = (words) => document.querySelector("[role=log]")?.textContent.includes(words);
  await page.waitForFunction(isDrawn, LAST_WORDS, { polling: 25, timeout: 120_000 });
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  return { ms: performance.now() - start, processor: (await busy()) - before };
}

/** Sends the answer a token at a time, as fast as it can. */
async function dictate(response) {
  let text = "";
  for (let n = 1; text.length < ANSWER_BYTES; n++) text += section(n);
  text += LAST_WORDS;
  for (let at = 0; at < text.length; at += PIECE) {
    send(response, { delta: { content: text.slice(at, at + PIECE) } });
    if (at % 1_000 === 0) await yieldToSocket();
  }
  finish(response, "stop");
}

/** A model whose `asked` resolves to the stream of its one answer. */
async function startTalker() {
  const server = createServer((request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    server.emit("asked", response.writeHead(200, { "content-type": "text/event-stream" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    env: { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, METIER_MODEL: "scripted" },
    asked: once(server, "asked").then(([response]) => response),
    close: () => server.close().closeAllConnections(),
  };
}

function findChromium() {
  return execFileSync("sh", ["-c", "command -v chromium || true"], { encoding: "utf8" }).trim();
}
