import { scriptedModel } from "@metier/core/testing";
import { createUser } from "@metier/testkit";
import { onTestFinished } from "vitest";
import { createRuntime } from "./index.ts";

/** A runtime in a scratch user's project, with a scripted model and one session. */
export async function setUp({
  home,
  project,
  script = () => "ok",
  contextWindow,
  env,
  user = createUser({ home, project }),
  ...options
} = {}) {
  const model = scriptedModel(script, { contextWindow });
  const warnings = [];
  const runtime = await createRuntime({
    cwd: user.project,
    env: { ...user.env, ...env },
    model,
    onWarning: (message) => warnings.push(message),
    ...options,
  });
  onTestFinished(() => runtime.close());
  return { user, model, runtime, warnings, session: await runtime.sessions.create() };
}

export async function say(session, text, options = {}) {
  const events = [];
  for await (const event of session.send(text, options)) events.push(event);
  const results = events.filter(({ type }) => type === "tool-end").map(({ result }) => result.content);
  return { events, results, end: events.at(-1), loads: events.filter(({ type }) => type === "skill") };
}

export const calling = (...calls) => ({ calls });
