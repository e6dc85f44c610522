import { MetierError } from "@metier/sdk";
import { Hono } from "hono";
import * as z from "zod";
import type { Companion } from "../companion.ts";
import { pageErrorOf } from "../page-error.ts";
import { input, ownScope, severalIds, skillChoice, skillId } from "./input.ts";

const MOST_MATCHES = 30;
const version = z.string().regex(/^\d+$/, "must be a version's number").transform(Number).optional();
/** With `all`, for a page that filters the matches before it takes the best. */
const search = z.object({ query: z.string(), all: z.stringbool().optional() });
const newSkill = z.object({
  name: z.string().max(64, "may have 64 characters at most"),
  description: z.string().trim().min(1, "must not be empty").max(1024, "may have 1,024 characters at most"),
  scope: ownScope,
});

export function skillRoutes(companion: Companion) {
  const runtime = () => companion.workspace.runtime;
  return new Hono()
    .get("/", async (c) => {
      // Calls made together share one look at the disk.
      const [{ skills, diagnostics }, stats] = await Promise.all([
        runtime().skills.list(),
        runtime().care.stats(),
      ]);
      const uses = new Map(stats.skills.map(({ id, loads, catalogCost }) => [id, { loads, catalogCost }]));
      const warned = new Set(
        diagnostics.filter(({ severity }) => severity !== "info").map(({ path }) => path),
      );
      return c.json({
        skills: skills.map((skill) => ({
          ...skill,
          warned: warned.has(skill.path),
          loads: 0,
          catalogCost: 0,
          ...uses.get(skill.id),
        })),
        diagnostics,
        catalog: stats.catalog,
      });
    })
    .post("/", input("json", newSkill), async (c) => {
      const { name, ...options } = c.req.valid("json");
      return c.json(await runtime().skills.create(name, options));
    })
    .get("/search", input("query", search), async (c) => {
      const { query, all } = c.req.valid("query");
      const matches = await runtime().care.search(query, { limit: all ? Infinity : MOST_MATCHES });
      return c.json({ ids: matches.map(({ id }) => id) });
    })
    .get("/left-out", async (c) => {
      const { overview, changes } = runtime();
      const [{ problems }, removed, files] = await Promise.all([
        overview(),
        changes.removed(),
        changes.leftOut(),
      ]);
      return c.json({ problems, removed, files });
    })
    .get("/audit", async (c) => c.json(await runtime().care.audit({ signal: c.req.raw.signal })))
    .get("/installed", async (c) => {
      const { installer } = runtime();
      return c.json({
        project: await installer.installed(),
        user: await installer.installed({ scope: "user" }),
      });
    })
    .get("/findings", input("query", z.object({ path: z.string() })), async (c) => {
      const { path } = c.req.valid("query");
      if (
        !(await runtime().overview()).problems.some((each) => each.code === "held-back" && each.path === path)
      )
        throw new MetierError("unknown-skill", "No skill is held back there.");
      const { skills } = await runtime().gate.scan([path]);
      return c.json({ findings: skills.find((each) => each.path === path)?.findings ?? [] });
    })
    .get("/show", input("query", skillId), async (c) => {
      const { id } = c.req.valid("query");
      const [{ extra: _, ...skill }, stats] = await Promise.all([
        runtime().skills.show(id),
        runtime().care.stats(id),
      ]);
      return c.json({ ...skill, stats: stats.skills[0] });
    })
    .get("/files", input("query", skillChoice), async (c) => {
      const { id, ...choice } = c.req.valid("query");
      const { digest, files } = await runtime().changes.files(id, choice);
      return c.json({
        digest,
        files: files.map(({ path, size, executable }) => ({ path, size, executable })),
      });
    })
    .get("/file", input("query", skillChoice.extend({ path: z.string() })), async (c) => {
      const { id, path, ...choice } = c.req.valid("query");
      // The path only picks among the skill's own files, and never reaches the file system.
      const { digest, files } = await runtime().changes.files(id, choice);
      const file = files.find((each) => each.path === path);
      if (!file) throw new MetierError("unknown-file", `${id} has no such file.`);
      return c.json({ ...file, digest });
    })
    .get("/history", input("query", skillChoice), async (c) => {
      const { id, ...choice } = c.req.valid("query");
      return c.json(await runtime().changes.history(id, choice));
    })
    .get("/diff", input("query", skillChoice.extend({ from: version, to: version })), async (c) => {
      const { id, ...range } = c.req.valid("query");
      return c.json(await runtime().changes.diff(id, range));
    })
    .post("/switch", input("json", skillId.extend({ enabled: z.boolean() })), async (c) => {
      const { id, enabled } = c.req.valid("json");
      return c.json(await (enabled ? runtime().care.enable(id) : runtime().care.disable(id)));
    })
    .post(
      "/switch-several",
      input("json", z.object({ ids: severalIds, enabled: z.boolean() })),
      async (c) => {
        const { ids, enabled } = c.req.valid("json");
        const failures: string[] = [];
        // Sorted, a parent comes before its members, which cannot be enabled without it.
        for (const id of ids.toSorted())
          await runtime()
            .care[enabled ? "enable" : "disable"](id)
            .catch((error) => failures.push(pageErrorOf(error).message));
        return c.json({ failures });
      },
    );
}
