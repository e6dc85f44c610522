import { join } from "node:path";
import { Conversation, type Message, type ToolResult } from "@metier/core";
import { type ScriptedReply, scriptedModel } from "@metier/core/testing";
import { readLedger } from "@metier/store";
import { createUser } from "@metier/testkit";
import { onTestFinished } from "vitest";
import { createContext } from "../context.ts";
import { createMemory } from "./memory.ts";

export const ERROR = "Cannot find module './schema.gen'";
export const FACT = "Run `pnpm codegen` before tsc.";
export const proposal = { op: "create", topic: "build", statement: FACT, quote: ERROR };

export const reply = (...facts: object[]) => JSON.stringify({ facts });
export const said = (content: string): Message => ({ role: "user", content });
export const answered = (content = "Done."): Message => ({ role: "assistant", content, toolCalls: [] });

export function called(name: string, input: object, result: ToolResult): Message[] {
  return [
    { role: "assistant", content: "", toolCalls: [{ id: "c", name, arguments: JSON.stringify(input) }] },
    { role: "tool", callId: "c", name, ...result },
  ];
}

export const failedBuild = called("bash", { command: "tsc" }, { content: `error: ${ERROR}` });

/** A project with a home, and a curator that gives what `curator.reply` says. */
export function learner({ files = {}, contextWindow = 16_000 } = {}) {
  const user = createUser({ project: files });
  const curator = { reply: (_transcript: string): ScriptedReply => reply(proposal) };
  const model = scriptedModel(({ messages }) => curator.reply(messages[0]?.content ?? ""), { contextWindow });
  const warnings: string[] = [];
  const context = createContext({
    cwd: user.project,
    env: user.env,
    model,
    onWarning: (it) => warnings.push(it),
  });
  onTestFinished(() => context.close());
  const say = async (conversation: Conversation, messages: Message[]) => {
    for (const message of messages) await conversation.append(message);
    return conversation.id;
  };
  return {
    project: user.project,
    skillFile: join(user.project, ".metier/skills/learned-build/SKILL.md"),
    context,
    curator,
    model,
    warnings,
    memory: createMemory(context),
    ledger: () => readLedger(user.project),
    session: (messages = [said("Build it."), ...failedBuild, answered()], project = user.project) =>
      say(new Conversation({ store: context.storage.sessions, project }), messages),
    resume: async (id: string, messages: Message[]) =>
      say(await Conversation.open(context.storage.sessions, id), messages),
  };
}
