import { Hono } from "hono";
import * as z from "zod";
import type { Companion } from "../companion.ts";
import { input } from "./input.ts";

const message = z.object({
  text: z.string().regex(/\S/, "must not be empty"),
  /** Left out, the message begins a new chat. */
  id: z.string().min(1).optional(),
  /** A person typed it, so it may be a command, name files with `@`, or be sent during a turn. */
  typed: z.boolean().optional(),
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
      const { text, id, typed } = c.req.valid("json");
      return c.json({ id: await companion.workspace.chats.send(text, id, { typed }) });
    })
    .get("/:id", async (c) => c.json(await companion.workspace.chats.view(c.req.param("id"))))
    .post("/:id/stop", async (c) => {
      return c.json({ unsent: await companion.workspace.chats.stop(c.req.param("id")) });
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
