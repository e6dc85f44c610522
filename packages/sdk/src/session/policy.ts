import {
  ApprovalPolicy,
  type Approver,
  type Model,
  messageOf,
  modelClassifier,
  parseGrants,
} from "@metier/core";
import type { SessionContext } from "./context.ts";
import { translateRule } from "./deny-rules.ts";

const GRANTS_WITH_PATTERN = ["bash", "web_fetch"];
const RULES_WITH_PATTERN = [
  ...GRANTS_WITH_PATTERN,
  "read_file",
  "grep",
  "glob",
  "write_file",
  "edit_file",
  "skill",
];

/** Who approves a session's calls, and what is approved in advance. */
export interface ApprovalOptions {
  /** Asks a person about this session's calls, in place of the runtime's `approve`. */
  approve?: Approver;
  /** By default, as `approval.mode` says at each call. */
  auto?: boolean;
  /** Grants, such as `edit_file` or `bash(npm test:*)`. */
  allow?: readonly string[];
}

export function createPolicy(
  context: SessionContext,
  options: ApprovalOptions,
  model: () => Model,
): ApprovalPolicy {
  const { grants, host } = context;
  const classify = modelClassifier(() => {
    const { classifierModel } = context.settings.approval;
    return classifierModel ? context.model(classifierModel) : model();
  });
  return new ApprovalPolicy({
    approve: options.approve ?? host.approve,
    auto: options.auto,
    grants: parseGrants(options.allow ?? []),
    rules() {
      context.reloadSettings?.();
      const { mode, allow, edits } = context.settings.approval;
      return {
        auto: mode === "auto",
        grants: [...allow, ...(grants?.read() ?? [])],
        deny: context.denyRules?.(),
        askForEdits: edits === "ask",
      };
    },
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

/** Warns of grants and deny rules that can match no call, such as a mistyped one. A server's tools are not known yet. */
export function warnOfIdleRules(
  context: SessionContext,
  allow: readonly string[],
  tools: readonly string[],
): void {
  const { allow: standing, deny = [] } = context.settings.approval;
  // Reading them names any settings file of Claude Code's that is broken, before it matters.
  context.denyRules?.();
  const check = (kind: string, rule: string, withPattern: string[]): void => {
    const [name = "", pattern] = rule.toLowerCase().split("(");
    const isKnown =
      /^mcp__|\*$|^(?:network|ordinary_edits)$/.test(name) ||
      tools.some((tool) => tool.toLowerCase() === name);
    if (!isKnown)
      context.warn(`The ${kind} ${rule} names no tool. The tools are: ${tools.join(", ")}.`, "idle-grant");
    else if (kind === "grant" && name === "bash" && rule.endsWith(" *)"))
      context.warn(
        `The grant ${rule} covers only that very command, star and all. For any arguments, write ${rule.slice(0, -3)}:*).`,
        "idle-grant",
      );
    else if (pattern !== undefined && !withPattern.includes(name))
      context.warn(
        `The ${kind} ${rule} covers nothing: a pattern is only for ${withPattern.join(", ")}.`,
        "idle-grant",
      );
  };
  for (const grant of [...parseGrants(allow), ...standing]) check("grant", grant, GRANTS_WITH_PATTERN);
  for (const rule of deny.flatMap((each) => translateRule(each, context)))
    check("deny rule", rule, RULES_WITH_PATTERN);
}
