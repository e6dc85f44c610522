import { describeError, type ToolPlan, type ToolResult, toolError } from "@metier/core";
import { type FetchedSource, findingLine, type SkippedSkill } from "@metier/library";
import { maskSecrets } from "@metier/skills";
import { type CallContext, deniedChange } from "./denied-change.ts";
import { blockedNote, currentNote, installedNote, skippedNote } from "./install.prompt.ts";

type Call = { source: string; skills?: string[]; scope?: "project" | "user" };

const ASKS_A_PERSON = { riskLevel: "DESTRUCTIVE", ruleVerdict: "HIGH_RISK" } as const;

/** The first of a call's two plans: only to fetch. Running it gives the second, with what was found. */
export async function planFetch(context: CallContext, call: Call, signal: AbortSignal): Promise<ToolPlan> {
  const { library } = context;
  const { kind, location, hasCredentials, ref, subpath } = await library.describeSource(call.source);
  const lines = [
    ref && `Ref: ${ref}`,
    subpath && `Subpath: ${subpath}`,
    call.skills?.length && `Skills: ${call.skills.join(", ")}`,
    hasCredentials && "The address also carries credentials or a query, which are sent but not shown.",
    "A plugin or a pin that it lists elsewhere is fetched from there, if it is picked.",
    "Nothing is installed until you have seen what is there.",
  ];
  return {
    ...ASKS_A_PERSON,
    preview: {
      summary: `${kind === "local" ? "Read" : "Fetch"} ${location} to install from it`,
      blocks: [{ kind: "text", text: lines.filter(Boolean).join("\n") }],
    },
    run: async () =>
      planLanding(context, await library.installer.fetch(call.source, { signal }), call, signal),
  };
}

async function planLanding(
  context: CallContext,
  fetched: FetchedSource,
  call: Call,
  signal: AbortSignal,
): Promise<ToolPlan | ToolResult> {
  const plan = await fetched.plan({ skills: call.skills, scope: call.scope, signal });
  const denied = deniedChange(plan.skills, context.mayChange);
  if (denied) return denied;
  const remarks = [...plan.current.map(currentNote), ...plan.skipped.map(reasonOf)];
  if (plan.blocked || plan.unchanged) {
    const content = remarks.join("\n");
    return plan.skipped.length > 0 ? toolError(content) : { content };
  }
  return {
    ...ASKS_A_PERSON,
    preview: plan.preview,
    async run() {
      try {
        const { skills } = await plan.apply(signal);
        const landed = skills.filter(({ id, removed }) => !removed && !plan.current.includes(id));
        return { content: [...landed.map(installedNote), ...remarks].join("\n") };
      } catch (error) {
        if (describeError(error).code !== "stale-plan") throw error;
        return planLanding(context, fetched, call, signal);
      }
    },
  };
}

// The model is told neither the skill's own words nor the digest that would accept them.
function reasonOf({ id, message, findings }: SkippedSkill): string {
  return maskSecrets(findings ? blockedNote(id, findings.map(findingLine)) : skippedNote(id, message));
}
