import { clipMiddle } from "@metier/core";
import type { Driver } from "../drivers/driver.ts";
import type { Failure } from "../events/recorder.ts";

/** Why a run has no answer. Only `context-overflow` and `step-limit` are the agent's own doing. */
export interface RunError {
  code:
    | "unauthorized"
    | "rate-limited"
    | "unknown-model"
    | "context-overflow"
    | "step-limit"
    | "time-limit"
    | "unknown-events"
    | "agent-failed";
  message: string;
}

const SIGN_IN =
  /\b40[13]\b|not logged in|\/login|log ?in again|sign in|unauthorized|authenticat|api key|refresh token/i;
const RATE_LIMIT = /\b429\b|rate.?limit|usage limit|hit your .*limit|limit reached|quota|credit balance/i;
const REFUSED = /^(?:40[13]|429) |status:? (?:40[13]|429)\b|rate.?limit|usage limit/i;
const OVERFLOW = /prompt is too long|context.(?:window|length)/i;
const UNKNOWN_MODEL = /model.{0,80}(?:not exist|not found|not supported)|model_not_found/i;

/** What an agent said as it failed, with what to do about it. */
export function explainFailure({ title, program, remedies }: Driver, { message, status }: Failure): RunError {
  const said = `It said: ${clipMiddle(message.trim(), 500) || "nothing"}`;
  const matches = (pattern: RegExp): boolean => pattern.test(`${status ?? ""} ${message}`);
  // An overflow scores 0, so a refusal that only mentions the context window must not pass for one.
  if (matches(OVERFLOW) && !matches(REFUSED))
    return { code: "context-overflow", message: `${title} ran out of context. ${said}` };
  if (matches(RATE_LIMIT))
    return {
      code: "rate-limited",
      message: `${title} has met a rate or usage limit. Wait for it to lift, or lower --concurrency. ${said}`,
    };
  if (matches(SIGN_IN))
    return {
      code: "unauthorized",
      message: `${title} is not signed in. ${remedies.signIn}, and try again. ${said}`,
    };
  if (matches(UNKNOWN_MODEL))
    return {
      code: "unknown-model",
      message: `${title} has no such model. Name another with --model. ${said}`,
    };
  return {
    code: "agent-failed",
    message: `${title} failed. See that \`${program}\` works by itself. ${said}`,
  };
}

/** The error for output that this version of Metier cannot read. */
export function unknownEvents(agent: string, what: string): RunError {
  const remedy = "Update Metier, or install a version of the agent that its manual lists.";
  return { code: "unknown-events", message: `${agent} ${what}. ${remedy}` };
}
