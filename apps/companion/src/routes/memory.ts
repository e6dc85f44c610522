import type { Memory } from "@metier/sdk";
import { Hono } from "hono";
import * as z from "zod";
import type { Companion } from "../companion.ts";
import { input } from "./input.ts";

/** A request names the wording that the person saw, so that it is refused if the fact was reworded since. */
const fact = z.object({ id: z.string().min(1), statement: z.string() });

/** What came of reading a workspace's chats. `unread` counts those that failed, and those not tried after that. */
interface Learning {
  read: number;
  unread: number;
  failures: string[];
}

export function memoryRoutes(companion: Companion) {
  const memory = () => companion.workspace.runtime.memory;
  // Kept here, so that it is still there when a person comes back to the screen.
  const learnings = new WeakMap<Memory, Learning | "running">();

  async function learn(signal: AbortSignal): Promise<Learning> {
    const own = memory();
    learnings.set(own, "running");
    companion.workspace.feed.changed("memory");
    try {
      const { sessions, notTried } = await own.learn({ signal });
      const failures = sessions.flatMap(({ error }) => error?.message ?? []);
      const learning = {
        read: sessions.length - failures.length,
        unread: failures.length + notTried,
        failures,
      };
      learnings.set(own, learning);
      return learning;
    } catch (error) {
      learnings.delete(own);
      throw error;
    } finally {
      companion.workspace.feed.changed("memory");
    }
  }

  return new Hono()
    .get("/", async (c) =>
      c.json({ ...(await memory().list({ all: true })), learning: learnings.get(memory()) }),
    )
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
    .post("/learn", async (c) => c.json(await learn(c.req.raw.signal)));
}
