import { type Message, type Model, ModelError, messageText, type Usage } from "@metier/core";
import { withTemporaryFolder } from "@metier/evals";
import { Recorder } from "../events/recorder.ts";
import type { RunError } from "./errors.ts";
import { type Installed, launch, type Start } from "./launch.ts";

type Question = Pick<Start, "system" | "prompt" | "model" | "signal" | "outsideSandbox">;

/** The agent with no tools and no skills, as a model that grades and drafts. */
export function agentAsModel(agent: Installed, id: string, model: string | undefined): Model {
  return {
    id,
    async *stream({ system, messages }, signal) {
      const question = { system, prompt: asOnePrompt(messages), model, signal };
      let { recorder, error } = await ask(agent, question);
      if (error?.code === "unauthorized" && canRenewOutside(agent))
        ({ recorder, error } = await ask(agent, { ...question, outsideSandbox: true }));
      if (error) throw new ModelError(modelErrorCode(error), error.message);
      const message = { role: "assistant" as const, content: recorder.answer, toolCalls: [] };
      yield { type: "text", text: recorder.answer };
      yield { type: "reply", message, stop: "end", usage: totalUsage(recorder) };
    },
  };
}

/** Whether the agent's sign-in is read-only in the sandbox, so that an expired token has to be renewed outside it. */
export function canRenewOutside({ driver, programs }: Installed): boolean {
  return driver.signIn.writable.length === 0 && !programs.sandboxProblem;
}

/** Puts one question to the agent, in an empty folder. */
export function ask(agent: Installed, question: Question): Promise<{ recorder: Recorder; error?: RunError }> {
  return withTemporaryFolder(async (cwd) => {
    const recorder = new Recorder();
    // Codex would attach any skill whose `$name` is in the text that it grades.
    const omitted = agent.driver.userSkills;
    const nothing = { hidden: [], omitted, readable: [], hiddenSkill: [], network: false };
    return { recorder, error: await launch(agent, { ...nothing, ...question, cwd }, recorder) };
  });
}

/** The tokens that the agent reported, if it reported any. */
export function totalUsage({ usage }: Recorder): Usage | undefined {
  if (usage.size === 0) return undefined;
  const sum = (field: "inputTokens" | "outputTokens"): number =>
    [...usage.values()].reduce((total, each) => total + each[field], 0);
  return { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
}

function modelErrorCode({ code }: RunError): ModelError["code"] {
  const isShared =
    code === "unauthorized" ||
    code === "rate-limited" ||
    code === "unknown-model" ||
    code === "context-overflow";
  return isShared ? code : "server-error";
}

// A headless agent takes one prompt, so the earlier turns of a retry are quoted in it.
function asOnePrompt(messages: readonly Message[]): string {
  return messages
    .map((message) =>
      message.role === "assistant" ? `You replied:\n${message.content}` : messageText(message),
    )
    .join("\n\n");
}
