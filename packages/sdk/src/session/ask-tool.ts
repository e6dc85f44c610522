import { type ApprovalPolicy, defineTool, type Tool } from "@metier/core";
import * as z from "zod";
import { ASK_TOOL, CANNOT_ASK, NOBODY_PRESENT, NOT_ANSWERED } from "./tools.prompt.ts";

const MAX_OPTIONS = 9;

/** What the model asks a person. They may answer in words of their own, whatever the `options`. */
export interface Question {
  question: string;
  options: string[];
}

/** Puts a question to a person, and gives nothing if they decline. The question is void once `signal` aborts. */
export type Asker = (
  question: Question,
  signal: AbortSignal,
) => string | undefined | Promise<string | undefined>;

/** `ask_user`. Its questions wait in the same line as approvals. `isPresent` says whether anyone reads the replies. */
export function askTool(policy: ApprovalPolicy, ask: Asker | undefined, isPresent: boolean): Tool {
  return defineTool({
    name: "ask_user",
    description: ASK_TOOL,
    schema: z.object({
      question: z.string().trim().min(1),
      options: z.array(z.string()).max(MAX_OPTIONS).optional().describe("Answers to choose from"),
    }),
    plan: ({ question, options = [] }, { signal }) => ({
      preview: { summary: `Ask: ${question}` },
      async run() {
        if (!ask) return { content: isPresent ? CANNOT_ASK : NOBODY_PRESENT };
        const choices = [...new Set(options.map((option) => option.trim()))].filter(Boolean);
        const answer = await policy.queueQuestion(signal, () => ask({ question, options: choices }, signal));
        return { content: answer?.trim() ? `The user answered: ${answer.trim()}` : NOT_ANSWERED };
      },
    }),
  });
}
