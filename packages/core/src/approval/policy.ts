import pLimit from "p-limit";
import { untilAborted } from "../abort.ts";
import type { Preview } from "../model/message.ts";
import type { RiskLevel, RuleVerdict, ToolContext, ToolPlan } from "../tool/tool.ts";
import { denyingRule, mayHideDenied } from "./deny.ts";
import { missingGrants } from "./grants.ts";

/** A call that waits for a person. */
export interface ApprovalRequest {
  tool: string;
  preview: Preview;
  riskLevel: RiskLevel;
  ruleVerdict: RuleVerdict;
  /** What remembering a yes would grant. Empty when the call can only be approved once. */
  grants: string[];
  /** The title of the sub-agent that makes the call, if one does. */
  task?: string;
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

/** What a user's settings say of approval at one moment. */
export interface ApprovalRules {
  auto?: boolean;
  grants?: readonly string[];
  /** Rules in the form of grants, which beat every grant and mode. */
  deny?: readonly string[];
  /** `CAUTION` calls ask too, unless they are granted. */
  askForEdits?: boolean;
}

interface PolicyOptions {
  /** Leave it out when nobody is present. */
  approve?: Approver;
  auto?: boolean;
  grants?: readonly string[];
  /** Asked for each call, so that a change counts at once. */
  rules?(): ApprovalRules;
  classify?: Classifier;
  /** Keeps grants that a person gave for the whole project. */
  saveGrants?(grants: string[]): Promise<void>;
}

/** What the rules make of a call. An `open` one needs the classifier or a person, who may give the `grants`. */
type Ruling =
  | { outcome: "runs" }
  | { outcome: "denied"; denial: string }
  | { outcome: "open"; grants: string[]; highRisk: boolean; classifiable: boolean };

/** The grant for `CAUTION` calls. That of their tool would also cover the files that always ask. */
const ORDINARY_EDITS = "ordinary_edits";

const READ_ONLY =
  "Denied: this session is read-only until the user has seen your plan. Look around, then give the plan.";

/** Decides which planned calls run, for one session. */
export class ApprovalPolicy {
  /** Denies every call that could change something, whatever is granted. */
  readOnly = false;
  /** What is granted for this session alone. */
  readonly grants: Set<string>;
  readonly #options: PolicyOptions;
  readonly #questions = pLimit(1);
  #auto: boolean | undefined;

  constructor(options: PolicyOptions = {}) {
    this.#options = options;
    this.grants = new Set(options.grants);
    this.#auto = options.auto;
  }

  /** As the `rules` say, until it is set. */
  get auto(): boolean {
    return this.#auto ?? this.#options.rules?.().auto ?? false;
  }

  set auto(on: boolean) {
    this.#auto = on;
  }

  /** Resolves to nothing if the call may run, else to the denial that the model reads. */
  async denial(tool: string, plan: ToolPlan, context: ToolContext): Promise<string | undefined> {
    const first = this.#rule(tool, plan);
    if (first.outcome !== "open") return first.outcome === "denied" ? first.denial : undefined;
    const judgedSafe =
      first.classifiable && (await this.#options.classify?.(tool, plan, context).catch(() => false)) === true;
    // The rules can change while the classifier thinks, or another question waits for its answer.
    return this.queueQuestion(context.signal, async () => {
      const ruling = this.#rule(tool, plan);
      if (ruling.outcome !== "open") return ruling.outcome === "denied" ? ruling.denial : undefined;
      return judgedSafe && ruling.classifiable ? undefined : this.#ask(tool, plan, ruling, context);
    });
  }

  /** Runs `ask` once every earlier question has its answer, so that a person faces one at a time. */
  queueQuestion<Answer>(signal: AbortSignal, ask: () => Answer | Promise<Answer>): Promise<Answer> {
    const answer = this.#questions(() => {
      signal.throwIfAborted();
      return untilAborted(ask(), signal);
    });
    return untilAborted(answer, signal);
  }

  #rule(tool: string, plan: ToolPlan): Ruling {
    const rules = this.#options.rules?.() ?? {};
    const { deny = [], grants: standing = [] } = rules;
    const { riskLevel = "SAFE", ruleVerdict } = plan;
    const rule = denyingRule(deny, tool, plan);
    if (rule) return { outcome: "denied", denial: `Denied by the user's rule ${rule}.` };
    // Reading a page changes nothing here, and is approved as ever.
    if (this.readOnly && riskLevel !== "SAFE" && !plan.readOnly && plan.host === undefined)
      return { outcome: "denied", denial: READ_ONLY };
    if (ruleVerdict === "HIGH_RISK" || mayHideDenied(deny, tool, plan))
      return { outcome: "open", grants: [], highRisk: true, classifiable: false };

    const present = this.#options.approve !== undefined;
    const auto = (this.#auto ?? rules.auto ?? false) && !plan.exactGrant;
    const judges = auto && !plan.manualOnly && riskLevel === "DESTRUCTIVE";
    const given = [...this.grants, ...standing];
    const grants = missingGrants(given, tool, plan, { mayLook: present || judges });
    const runs = {
      SAFE: true,
      CAUTION: ((auto || present) && !rules.askForEdits) || given.includes(ORDINARY_EDITS),
      DESTRUCTIVE: (present && plan.readOnly) || (judges && ruleVerdict === "LOW_RISK"),
    }[riskLevel];
    if (runs || grants.length === 0) return { outcome: "runs" };
    const offered = present && riskLevel === "CAUTION" ? [ORDINARY_EDITS] : grants;
    return { outcome: "open", grants: offered, highRisk: false, classifiable: judges };
  }

  async #ask(
    tool: string,
    { preview, riskLevel = "SAFE", ruleVerdict = "UNKNOWN" }: ToolPlan,
    { grants, highRisk }: { grants: string[]; highRisk: boolean },
    { signal, task }: ToolContext,
  ): Promise<string | undefined> {
    const { approve } = this.#options;
    if (!approve) return unattendedDenial(grants);
    const verdict = highRisk ? "HIGH_RISK" : ruleVerdict;
    const request: ApprovalRequest = { tool, preview, riskLevel, ruleVerdict: verdict, grants };
    const given = await untilAborted(approve(task ? { ...request, task } : request, signal), signal);
    const answer: ApprovalAnswer = typeof given === "boolean" ? { allow: given } : given;
    if (!answer.allow) return `The user denied this call${answer.reason ? `: ${answer.reason}` : "."}`;
    if (answer.remember) await this.#remember(grants, answer.remember);
    return undefined;
  }

  async #remember(grants: string[], scope: "session" | "project"): Promise<void> {
    const { rules, saveGrants } = this.#options;
    if (scope === "project" && grants.length) await saveGrants?.(grants);
    // A copy of a saved grant would outlast its withdrawal.
    const saved = rules?.().grants ?? [];
    for (const grant of grants) if (!saved.includes(grant)) this.grants.add(grant);
  }
}

function unattendedDenial(grants: string[]): string {
  if (grants.length === 0) return "Denied: only a person can approve this call, and nobody is present.";
  const flags = grants.map((grant) => `--allow '${grant.replaceAll("'", "'\\''")}'`).join(" ");
  return `Denied: nobody is present to approve this call. The user can allow it with ${flags}.`;
}
