import { MetierError } from "@metier/sdk";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Companion } from "../companion.ts";
import { pageErrorOf } from "../page-error.ts";
import { chatRoutes } from "./chats.ts";
import { memoryRoutes } from "./memory.ts";
import { planRoutes } from "./plans.ts";
import { settingsRoutes } from "./settings.ts";
import { skillRoutes } from "./skills.ts";
import { trialRoutes } from "./trials.ts";

/** The page's client takes its types from this, which is why no route spells out its return type. */
export type Api = ReturnType<typeof createApi>;

export function createApi(companion: Companion) {
  return new Hono()
    .onError((thrown, c) => {
      const error = pageErrorOf(thrown);
      if (thrown instanceof HTTPException)
        return c.json({ error: { ...error, code: "bad-request" } }, thrown.status);
      return c.json({ error }, thrown instanceof MetierError ? statusOf(error.code) : 500);
    })
    .use((c, next) => {
      const id = c.req.query("id");
      if (id) companion.workspace.noteViewed(id);
      return next();
    })
    .get("/events", (c) => c.body(companion.workspace.events(), 200, { "content-type": "text/event-stream" }))
    .route("/chats", chatRoutes(companion))
    .route("/skills", skillRoutes(companion))
    .route("/plans", planRoutes(companion))
    .route("/trials", trialRoutes(companion))
    .route("/memory", memoryRoutes(companion))
    .route("/settings", settingsRoutes(companion))
    .all("*", () => {
      throw new MetierError("unknown-route", "There is no such route.");
    });
}

function statusOf(code: string): 400 | 404 | 409 {
  if (code.startsWith("unknown-")) return 404;
  return code === "busy" || code.startsWith("stale-") ? 409 : 400;
}
