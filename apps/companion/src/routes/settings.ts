import { Hono } from "hono";
import * as z from "zod";
import type { Companion } from "../companion.ts";
import { inTheApp } from "../remedies.ts";
import { choicesIn } from "../settings/choices.ts";
import { mendLine, settingsProblem } from "../settings/problem.ts";
import { connectionSchema, providerView, saveConnection, testConnection } from "./connection.ts";
import { input } from "./input.ts";

const modelChoice = connectionSchema.extend({ model: z.string().trim().min(1, "must not be empty") });
const choice = z.discriminatedUnion("key", [
  z.object({ key: z.literal("approval.mode"), value: z.enum(["ask", "auto"]) }),
  z.object({ key: z.literal("approval.edits"), value: z.enum(["allow", "ask"]) }),
  z.object({ key: z.literal("learning"), value: z.enum(["off", "auto"]) }),
  z.object({ key: z.literal("skills.router"), value: z.boolean() }),
]);

export function settingsRoutes(companion: Companion) {
  const config = () => companion.workspace.runtime.config;
  const problem = () => settingsProblem(() => config().show());
  return new Hono()
    .get("/", async (c) => {
      const report = await config().show();
      const { projectRoot, grants, trust } = report;
      const guarded = trust.settings.map(({ key, value }) => ({ key, value: JSON.stringify(value) }));
      return c.json({
        ...choicesIn(report),
        home: companion.home,
        folder: companion.folder,
        projectRoot,
        providers: report.providers.map((provider) => providerView(companion, provider)),
        trust: { ...trust, settings: guarded },
        grants,
        warnings: companion.workspace.warnings
          .filter(({ code }) => trust.status !== "trusted" || code !== "needs-trust")
          .map(({ message, code }) => inTheApp(message, code)),
      });
    })
    .post("/", input("json", choice), async (c) => {
      const { key, value } = c.req.valid("json");
      return c.json({ file: await config().set(key, value) });
    })
    .post("/test", input("json", connectionSchema), async (c) =>
      c.json({ models: await testConnection(companion, c.req.valid("json")) }),
    )
    .post("/model", input("json", modelChoice), async (c) => {
      const { model, ...connection } = c.req.valid("json");
      const suggestsRouter = await saveConnection(companion, connection, model);
      return c.json({ suggestsRouter, overriddenBy: choicesIn(await config().show()).overridden.model });
    })
    .post("/forget-key", input("json", z.object({ variable: z.string() })), (c) => {
      companion.setKey(c.req.valid("json").variable, undefined);
      return c.json({});
    })
    .get("/workspace", async (c) => {
      const { folder, home } = companion;
      return c.json({ folder, home, problem: await problem() });
    })
    .post("/mend", input("json", z.object({ was: z.string(), text: z.string() })), async (c) => {
      const { was, text } = c.req.valid("json");
      mendLine(await problem(), was, text);
      return c.json({});
    })
    .post("/workspace", input("json", z.object({ folder: z.string().trim() })), async (c) => {
      await companion.moveTo(c.req.valid("json").folder);
      return c.json({});
    })
    .post("/trust", input("json", z.object({ digest: z.string() })), async (c) => {
      await config().trust(c.req.valid("json").digest);
      return c.json({});
    })
    .post("/distrust", async (c) => {
      await config().distrust();
      return c.json({});
    });
}
