import { MetierError } from "@metier/sdk";
import { Hono } from "hono";
import * as z from "zod";
import { entriesOf } from "../chat/entries.ts";
import type { Companion } from "../companion.ts";
import { agentOptions } from "../trials/agents.ts";
import { verdictsToShow, withAppRemedies } from "../trials/evidence.ts";
import { input, skillId } from "./input.ts";

const name = z.string().trim().min(1).optional();
const choice = z.object({ agent: name, model: name });
const runOptions = z.object({
  force: z.boolean().optional(),
  repeats: z.int().min(1).max(50).optional(),
  maxTokens: z.int().min(1).optional(),
  graderModel: name,
  network: z.boolean().optional(),
  unsandboxed: z.boolean().optional(),
});
const verifying = skillId.extend({ ...runOptions.shape, choices: z.array(choice).min(1).max(12).optional() });
const improving = skillId.extend({
  ...runOptions.shape,
  ...choice.shape,
  aim: z.enum(["score", "triggers", "shorter"]).optional(),
  editorModel: name,
  rounds: z.int().min(1).max(50).optional(),
});
const drafting = skillId.extend({ ...choice.shape, count: z.int().optional() });
const ofVerdict = skillId.extend({ verdictId: z.string() });

export type RunOptions = z.infer<typeof runOptions>;

export function trialRoutes(companion: Companion) {
  const verifier = () => companion.workspace.runtime.verifier;
  return new Hono()
    .get("/", async (c) => c.json({ trials: await verifier().inbox() }))
    .get("/agents", async (c) =>
      c.json({ agents: await agentOptions(companion.workspace.runtime.config, companion.env.PATH) }),
    )
    .get("/verifications", async (c) =>
      c.json({ verifications: await companion.workspace.verifications.list() }),
    )
    .post("/verify", input("json", verifying), (c) => {
      const { id, choices = [{}], ...options } = c.req.valid("json");
      companion.workspace.verifications.start(id, choices, options);
      return c.json({});
    })
    .post("/resume", input("json", ofVerdict), async (c) => {
      const { id, verdictId } = c.req.valid("json");
      const kept = (await verifier().unfinished(id)).find((each) => each.verdictId === verdictId);
      if (!kept)
        throw new MetierError("stale-runs", `${id} has a verdict by now, or has changed since these runs.`);
      companion.workspace.verifications.start(id, [{}], kept.options);
      return c.json({});
    })
    .post("/stop", input("json", skillId), async (c) => {
      await companion.workspace.verifications.jobs.stop(c.req.valid("json").id);
      return c.json({});
    })
    .get("/verdict", input("query", skillId), async (c) => {
      const { id } = c.req.valid("query");
      const [verdict, ...others] = (await verdictsToShow(verifier(), id)).map(withAppRemedies);
      return c.json({ verdict, others, unfinished: await verifier().unfinished(id) });
    })
    .get("/runs", input("query", z.object({ verdictId: z.string(), caseId: z.string() })), async (c) => {
      const { verdictId, caseId } = c.req.valid("query");
      const runs = await verifier().transcripts(verdictId, caseId);
      return c.json({
        runs: runs.map(({ transcript, ...run }) => ({ ...run, entries: entriesOf(transcript) })),
      });
    })
    .post("/record", input("json", ofVerdict), async (c) => {
      const { id, verdictId } = c.req.valid("json");
      return c.json({ file: await verifier().record(id, verdictId) });
    })
    .get("/report", input("query", skillId.extend({ format: z.enum(["markdown", "html"]) })), async (c) => {
      const { id, format } = c.req.valid("query");
      const verdicts = (await verdictsToShow(verifier(), id)).filter(({ stale }) => !stale);
      if (verdicts.length === 0)
        throw new MetierError("stale-verdict", `No verdict holds for ${id} as it is now.`);
      return c.json({ text: await verifier().report(verdicts, format) });
    })
    .get("/cases", input("query", skillId), async (c) =>
      c.json(await verifier().cases(c.req.valid("query").id)),
    )
    .get("/case-file", input("query", skillId), async (c) =>
      c.json(await verifier().caseFile(c.req.valid("query").id)),
    )
    .post("/draft", input("json", drafting), async (c) => {
      const { id, ...options } = c.req.valid("json");
      const { forms, dropped, draftedIn } = await verifier().draft(id, {
        ...options,
        signal: c.req.raw.signal,
      });
      return c.json({ forms, dropped, draftedIn });
    })
    .get("/improvements", async (c) =>
      c.json({ improvements: await companion.workspace.improvements.jobs.list() }),
    )
    .post("/improve", input("json", improving), (c) => {
      const { id, ...options } = c.req.valid("json");
      companion.workspace.improvements.start(id, options);
      return c.json({});
    })
    .post("/improve/stop", input("json", skillId), async (c) => {
      await companion.workspace.improvements.jobs.stop(c.req.valid("json").id);
      return c.json({});
    });
}
