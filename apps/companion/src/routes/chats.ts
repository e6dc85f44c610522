import { Hono } from "hono";
import * as z from "zod";
import { refOf } from "../chat/images.ts";
import type { Companion } from "../companion.ts";
import { input } from "./input.ts";

const message = z.object({
  text: z.string().regex(/\S/, "must not be empty"),
  /** Left out, the message begins a new chat. */
  id: z.string().min(1).optional(),
  /** A person typed it, so it may be a command, name files with `@`, or be sent during a turn. */
  typed: z.boolean().optional(),
  /** The ids of uploaded images. */
  images: z.array(z.string()).max(20).optional(),
  /** Switches plan mode first. */
  planning: z.boolean().optional(),
});

/** Without an `answer`, the question is declined. */
const reply = z.object({ answer: z.string().optional() });

const answer = z.discriminatedUnion("allow", [
  z.object({ allow: z.literal(true), remember: z.enum(["session", "project"]).optional() }),
  z.object({ allow: z.literal(false), reason: z.string().optional() }),
]);

export function chatRoutes(companion: Companion) {
  return new Hono()
    .get("/", async (c) => c.json({ chats: await companion.workspace.chats.list() }))
    .post("/", input("json", message), async (c) => {
      const { chats } = companion.workspace;
      const { id, images: ids = [], ...rest } = c.req.valid("json");
      const images = ids.map((image) => chats.uploads.require(image));
      return c.json({ id: await chats.send({ ...rest, images }, id) });
    })
    .post("/images", async (c) =>
      c.json(await companion.workspace.chats.uploads.add(new Uint8Array(await c.req.arrayBuffer()))),
    )
    .get("/images/:image", async (c) => {
      const { data, mediaType } = await companion.workspace.chats.image(
        c.req.param("image"),
        c.req.query("chat"),
      );
      return c.body(Buffer.from(data, "base64"), 200, { "content-type": mediaType });
    })
    .get("/:id", async (c) => c.json(await companion.workspace.chats.view(c.req.param("id"))))
    .post("/:id/stop", async (c) => {
      const queued = await companion.workspace.chats.stop(c.req.param("id"));
      const images = queued.flatMap(({ images = [] }) => images.map(refOf));
      return c.json({
        unsent: queued.map(({ text }) => text),
        images: images.length > 0 ? images : undefined,
      });
    })
    .get("/:id/diff", async (c) => c.json({ diff: await companion.workspace.chats.diff(c.req.param("id")) }))
    .post("/:id/mode", input("json", z.object({ planning: z.boolean() })), async (c) => {
      await companion.workspace.chats.setPlanning(c.req.param("id"), c.req.valid("json").planning);
      return c.json({});
    })
    .post("/:id/questions/:question", input("json", reply), (c) => {
      companion.workspace.chats.reply(c.req.param("id"), c.req.param("question"), c.req.valid("json").answer);
      return c.json({});
    })
    .post("/:id/approvals/:approval", input("json", answer), (c) => {
      companion.workspace.chats.answer(c.req.param("id"), c.req.param("approval"), c.req.valid("json"));
      return c.json({});
    });
}
