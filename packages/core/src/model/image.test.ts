import { png } from "@metier/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { defineTool, estimateTokens, imageFrom, imagesIn, messageText } from "../index.ts";
import { turn } from "../loop/agent.fixture.ts";
import { scriptedModel } from "../testing.ts";

const screenshot = await imageFrom(png(1_280, 720));
const look = defineTool({
  name: "look",
  description: "",
  schema: z.object({}),
  run: () => ({ content: "shot.png", images: [{ ...screenshot }] }),
});

test("an image is known by its bytes, and refused past the bounds", async () => {
  expect(screenshot).toMatchObject({ mediaType: "image/png", width: 1_280, height: 720 });
  expect(await imageFrom(Buffer.from("<svg/>"))).toBeUndefined();
  for (const bytes of [png(8_001, 1), Buffer.concat([png(), Buffer.alloc(3_750_000)])])
    await expect(imageFrom(bytes)).rejects.toMatchObject({ code: "large-image" });
});

test("a damaged header gives an image, nothing, or the error of the bounds", () => {
  const start = fc.constantFrom("\x89PNG\r\n\x1a\n", "\xff\xd8\xff", "GIF89a", "RIFF\0\0\0\0WEBPVP8X");
  return fc.assert(
    fc.asyncProperty(start, fc.uint8Array({ maxLength: 40 }), async (magic, rest) => {
      await imageFrom(Buffer.concat([Buffer.from(magic, "latin1"), rest])).catch(({ code }) =>
        expect(code).toBe("large-image"),
      );
    }),
    { seed: 1 },
  );
});

test("only the latest twenty stay in the context, while the transcript has all", async () => {
  const model = scriptedModel((_, step) => (step < 22 ? { calls: [["look", {}]] } : "done"));
  const { conversation } = await turn({ model, tools: [look] });
  const { messages } = model.requests.at(-1);
  expect(messages.flatMap(imagesIn)).toHaveLength(20);
  expect(messages[2].content).toMatch(/^shot.png\n\[An image is left out/);
  expect(conversation.transcript.flatMap(imagesIn)).toHaveLength(22);
});

test("images fill the window, and compaction keeps the user's and the unread one", async () => {
  let looks = 0;
  const model = scriptedModel(
    ({ tools }) => (tools.length && looks++ < 10 ? { calls: [["look", {}]] } : "notes"),
    {
      contextWindow: 8_000,
    },
  );
  const { events } = await turn({ model, tools: [look], images: [screenshot] });
  expect(events.some(({ type }) => type === "compaction")).toBe(true);
  expect(Math.max(...model.requests.map(estimateTokens))).toBeLessThan(8_000);
  const { messages } = model.requests.at(-1);
  expect(messageText(messages[0])).toContain("notes");
  expect([messages[0].images, messages.at(-1).images]).toEqual([[screenshot], [screenshot]]);
});
