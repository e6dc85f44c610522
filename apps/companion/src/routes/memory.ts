import { Hono } from "hono";
import * as z from "zod";
import type { Companion } from "../companion.ts";
import { input } from "./input.ts";

/** A request names the wording that the person saw, so that it is refused if the fact was reworded since. */
const fact = z.object({ id: z.string().min(1), statement: z.string() });

export function memoryRoutes(companion: Companion) {
  const memory = () => companion.workspace.runtime.memory;
  const learner = () => companion.workspace.learner;
  return new Hono()
    .get("/", async (c) => c.json({ ...(await memory().list({ all: true })), learning: learner().state }))
    .post(
      "/",
      input("json", z.object({ statement: z.string(), topic: z.string().optional() })),
      async (c) => {
        const { statement, topic } = c.req.valid("json");
        return c.json(await memory().add(statement, { topic: topic?.trim() || undefined }));
      },
    )
    .post("/confirm", input("json", fact), async (c) => {
      const { id, statement } = c.req.valid("json");
      return c.json(await memory().confirm(id, { statement }));
    })
    .post("/invalidate", input("json", fact.extend({ reason: z.string().optional() })), async (c) => {
      const { id, ...options } = c.req.valid("json");
      return c.json(await memory().invalidate(id, options));
    })
    .post("/rebuild", input("json", z.object({ skill: z.string() })), async (c) =>
      c.json(await memory().rebuild({ ...c.req.valid("json"), force: true })),
    )
    .post("/learn", async (c) => c.json(await learner().learn()));
}
