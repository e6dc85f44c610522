import { type ChangePlan, type Changes, MetierError } from "@metier/sdk";
import { Hono } from "hono";
import * as z from "zod";
import { type Companion, unquoted } from "../companion.ts";
import type { Plan } from "../plans.ts";
import { planSeveral } from "../several.ts";
import type { Workspace } from "../workspace.ts";
import { caseForm } from "./case-form.ts";
import { input, ownScope, severalIds, skillChoice } from "./input.ts";

/** The digests whose blocks the person has read and accepts. */
const accept = z.array(z.string()).optional();
const skill = skillChoice.extend({ accept });

const request = z.discriminatedUnion("action", [
  skill.extend({
    action: z.literal("edit"),
    files: z.record(z.string(), z.string().nullable()),
    basedOn: z.string().optional(),
  }),
  skill.extend({ action: z.literal("rename-file"), from: z.string() }),
  skill.extend({ action: z.literal("promote") }),
  skill.extend({ action: z.literal("revert"), to: z.int().positive().optional() }),
  skill.extend({ action: z.literal("remove"), members: z.boolean().optional() }),
  skill.extend({ action: z.literal("draft-evals") }),
  skill.extend({ action: z.literal("save-cases"), cases: z.array(caseForm).max(500), basedOn: z.string() }),
  skill.extend({ action: z.literal("land-improvement") }),
  z.object({
    action: z.literal("install"),
    sourceId: z.string(),
    skills: z.array(z.string()).min(1, "must name a skill"),
    scope: ownScope,
    force: z.boolean().optional(),
    accept,
  }),
  z.object({
    action: z.literal("update"),
    scope: ownScope,
    skills: z.array(z.string()).optional(),
    force: z.boolean().optional(),
    accept,
  }),
  z.object({ action: z.literal("sync"), scope: ownScope, accept }),
  z.object({ action: z.literal("promote-several"), ids: severalIds, accept }),
  z.object({ action: z.literal("remove-several"), ids: severalIds }),
]);

export type PlanRequest = z.infer<typeof request>;

/** Every change to the library takes two requests: one for its plan, and one to apply that plan. */
export function planRoutes(companion: Companion) {
  return new Hono()
    .post("/", input("json", request), async (c) => {
      const { workspace } = companion;
      return c.json(workspace.plans.hold(await planOf(workspace, c.req.valid("json"), c.req.raw.signal)));
    })
    .post(
      "/source",
      input("json", z.object({ source: z.string().trim().min(1, "must not be empty") })),
      async (c) => {
        const { runtime, plans } = companion.workspace;
        const fetched = await runtime.installer.fetch(unquoted(c.req.valid("json").source), {
          signal: c.req.raw.signal,
        });
        return c.json(plans.holdSource(fetched));
      },
    )
    .post("/:id/apply", async (c) => {
      await companion.workspace.plans.apply(c.req.param("id"));
      return c.json({});
    });
}

function planOf(
  { runtime: { changes, installer, verifier }, plans, improvements }: Workspace,
  asked: PlanRequest,
  signal: AbortSignal,
): Promise<Plan> {
  switch (asked.action) {
    case "edit":
      return changes.planEdit(asked.id, asked);
    case "promote":
      return changes.planPromote(asked.id, asked);
    case "revert":
      return changes.planRevert(asked.id, asked);
    case "remove":
      return changes.planRemove(asked.id, asked);
    case "draft-evals":
      return verifier.draft(asked.id, { signal });
    case "save-cases":
      return verifier.planCases(asked.id, asked);
    case "land-improvement":
      return improvements.planLanding(asked.id, asked.accept);
    case "install":
      return plans.source(asked.sourceId).plan({ ...asked, signal });
    case "update":
      return installer.planUpdate({ ...asked, signal });
    case "sync":
      return installer.planSync({ ...asked, signal });
    case "rename-file":
      return planRename(changes, asked);
    case "promote-several":
      return planSeveral("Promote", asked.ids, (id) => changes.planPromote(id, asked));
    case "remove-several":
      return planSeveral("Remove", asked.ids, (id) => changes.planRemove(id));
  }
}

/** Makes a misnamed file its folder's SKILL.md. */
async function planRename(
  changes: Changes,
  { id, from, ...choice }: z.infer<typeof skill> & { from: string },
): Promise<ChangePlan> {
  const { files, digest } = await changes.files(id, choice);
  const text = files.find(({ path }) => path === from)?.text;
  if (text === undefined) throw new MetierError("unknown-file", `${id} has no UTF-8 file named ${from}.`);
  return changes.planEdit(id, { ...choice, basedOn: digest, files: { [from]: null, "SKILL.md": text } });
}
