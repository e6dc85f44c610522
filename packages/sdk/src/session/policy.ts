import {
  ApprovalPolicy,
  type Approver,
  type Model,
  messageOf,
  modelClassifier,
  parseGrants,
} from "@metier/core";
import type { SessionContext } from "./context.ts";

/** Who approves a session's calls, and what is approved in advance. */
export interface ApprovalOptions {
  /** Asks a person about this session's calls, in place of the runtime's `approve`. */
  approve?: Approver;
  /** By default, as `approval.mode` says. */
  auto?: boolean;
  /** Grants, such as `edit_file` or `bash(npm test:*)`. */
  allow?: readonly string[];
}

export function createPolicy(
  context: SessionContext,
  options: ApprovalOptions,
  model: () => Model,
): ApprovalPolicy {
  const { grants, host, settings } = context;
  const { mode, allow, classifierModel } = settings.approval;
  const classify = modelClassifier(() => (classifierModel ? context.model(classifierModel) : model()));
  return new ApprovalPolicy({
    approve: options.approve ?? host.approve,
    auto: options.auto ?? mode === "auto",
    grants: [...parseGrants(options.allow ?? []), ...allow, ...(grants?.read() ?? [])],
    classify: (tool, plan, call) =>
      classify(tool, plan, call).catch((error) => {
        if (!call.signal.aborted)
          context.warn(
            `Auto mode's classifier failed, so it approved nothing: ${messageOf(error)}`,
            "classifier-failed",
          );
        return false;
      }),
    saveGrants: grants?.add,
  });
}

/** Warns of grants that can cover no call, such as a mistyped one. A server's tools are not known yet. */
export function warnOfIdleGrants(
  context: Pick<SessionContext, "settings" | "warn">,
  allow: readonly string[],
  tools: readonly string[],
): void {
  for (const grant of [...parseGrants(allow), ...context.settings.approval.allow]) {
    const [name = "", pattern] = grant.toLowerCase().split("(");
    const isKnown = /^mcp__|\*$|^network$/.test(name) || tools.some((tool) => tool.toLowerCase() === name);
    if (!isKnown)
      context.warn(`The grant ${grant} names no tool. The tools are: ${tools.join(", ")}.`, "idle-grant");
    else if (pattern !== undefined && name !== "bash")
      context.warn(`The grant ${grant} covers nothing: only bash takes a pattern.`, "idle-grant");
  }
}
