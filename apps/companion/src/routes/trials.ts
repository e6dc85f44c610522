import { Hono } from "hono";
import * as z from "zod";
import { entriesOf } from "../chat/entries.ts";
import type { Companion } from "../companion.ts";
import { input, skillId } from "./input.ts";

export function trialRoutes(companion: Companion) {
  const verifier = () => companion.workspace.runtime.verifier;
  return new Hono()
    .get("/", async (c) => c.json({ trials: await verifier().inbox() }))
    .get("/verifications", (c) => c.json({ verifications: companion.workspace.verifications.list() }))
    .post("/verify", input("json", skillId.extend({ force: z.boolean().optional() })), (c) => {
      const { id, force } = c.req.valid("json");
      companion.workspace.verifications.start(id, { force });
      return c.json({});
    })
    .post("/stop", input("json", skillId), async (c) => {
      await companion.workspace.verifications.stop(c.req.valid("json").id);
      return c.json({});
    })
    .get("/cases", input("query", skillId), async (c) =>
      c.json(await verifier().cases(c.req.valid("query").id)),
    )
    .get("/verdict", input("query", skillId), async (c) => {
      const marks = await verifier().verdicts(c.req.valid("query").id);
      const latest = marks.find(({ stale }) => !stale) ?? marks[0];
      const verdict = latest && { ...(await verifier().verdict(latest.verdictId)), stale: latest.stale };
      return c.json({ verdict });
    })
    .get("/runs", input("query", z.object({ verdictId: z.string(), caseId: z.string() })), async (c) => {
      const { verdictId, caseId } = c.req.valid("query");
      const runs = await verifier().transcripts(verdictId, caseId);
      return c.json({
        runs: runs.map(({ transcript, files: _, ...run }) => ({ ...run, entries: entriesOf(transcript) })),
      });
    });
}
