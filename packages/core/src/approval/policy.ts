import { untilAborted } from "../abort.ts";
import type { Preview, RiskLevel, RuleVerdict, ToolContext, ToolPlan } from "../tool/tool.ts";
import { missingGrants } from "./grants.ts";

/** A call that waits for a person. */
export interface ApprovalRequest {
  tool: string;
  preview: Preview;
  riskLevel: RiskLevel;
  ruleVerdict: RuleVerdict;
  /** What remembering a yes would grant. Empty when the call can only be approved once. */
  grants: string[];
}

/** A person's answer. The model reads the reason for a no. */
export type ApprovalAnswer =
  boolean | { allow: true; remember?: "session" | "project" } | { allow: false; reason?: string };

/** Asks a person. The question is void once `signal` aborts. */
export type Approver = (
  request: ApprovalRequest,
  signal: AbortSignal,
) => ApprovalAnswer | Promise<ApprovalAnswer>;

/** Auto mode's judge of a call that no rule settles. Only `true` lets it run. */
export type Classifier = (tool: string, plan: ToolPlan, context: ToolContext) => Promise<boolean>;

interface PolicyOptions {
  /** Leave it out when nobody is present. */
  approve?: Approver;
  auto?: boolean;
  grants?: readonly string[];
  classify?: Classifier;
  /** Keeps grants that a person gave for the whole project. */
  saveGrants?(grants: string[]): Promise<void>;
}

/** Decides which planned calls run, for one session. */
export class ApprovalPolicy {
  auto: boolean;
  readonly #options: PolicyOptions;
  readonly #grants: string[];

  constructor(options: PolicyOptions = {}) {
    this.#options = options;
    this.#grants = [...(options.grants ?? [])];
    this.auto = options.auto ?? false;
  }

  /** Resolves to nothing if the call may run, else to the denial that the model reads. */
  async denial(tool: string, plan: ToolPlan, context: ToolContext): Promise<string | undefined> {
    const { riskLevel = "SAFE", ruleVerdict = "UNKNOWN", preview } = plan;
    const highRisk = ruleVerdict === "HIGH_RISK";
    const grants = highRisk ? [] : missingGrants(this.#grants, tool, plan);
    if (!highRisk && (grants.length === 0 || (await this.#runsWithoutAsking(tool, plan, context))))
      return undefined;

    const { approve, saveGrants } = this.#options;
    if (!approve) return unattendedDenial(grants);
    const request = { tool, preview, riskLevel, ruleVerdict, grants };
    const given = await untilAborted(approve(request, context.signal), context.signal);
    const answer: ApprovalAnswer = typeof given === "boolean" ? { allow: given } : given;
    if (!answer.allow) return `The user denied this call${answer.reason ? `: ${answer.reason}` : "."}`;
    if (answer.remember) this.#grants.push(...grants);
    if (answer.remember === "project" && grants.length) await saveGrants?.(grants);
    return undefined;
  }

  async #runsWithoutAsking(tool: string, plan: ToolPlan, context: ToolContext): Promise<boolean> {
    switch (plan.riskLevel ?? "SAFE") {
      case "SAFE":
        return true;
      case "CAUTION":
        return this.auto || this.#options.approve !== undefined;
      case "DESTRUCTIVE":
        if (!this.auto || plan.manualOnly) return false;
        if (plan.ruleVerdict === "LOW_RISK") return true;
        return (await this.#options.classify?.(tool, plan, context).catch(() => false)) === true;
    }
  }
}

function unattendedDenial(grants: string[]): string {
  if (grants.length === 0) return "Denied: only a person can approve this call, and nobody is present.";
  const flags = grants.map((grant) => `--allow '${grant.replaceAll("'", "'\\''")}'`).join(" ");
  return `Denied: nobody is present to approve this call. The user can allow it with ${flags}.`;
}
