import {
  type Attachment,
  defineTool,
  type Image,
  type Tool,
  type ToolContext,
  type ToolResult,
} from "@metier/core";
import * as z from "zod";
import type { SkillPage } from "../disclosure/load.ts";
import { TASK_TOOL } from "./tools.prompt.ts";

const TITLE_LENGTH = 40;

/** Work for a sub-agent. */
export interface Job {
  /** Names it to the user. */
  title: string;
  prompt: string;
  /** A skill that it starts with. */
  page?: SkillPage;
  /** What the user attached to the prompt. */
  files?: Attachment[];
  images?: Image[];
}

/** Runs a sub-agent for a call, and gives its report. */
export type Delegate = (job: Job, call: ToolContext) => Promise<ToolResult>;

/** `task`. It is `SAFE`, since each call of the sub-agent is approved by itself. */
export function taskTool(delegate: Delegate): Tool {
  return defineTool({
    name: "task",
    description: TASK_TOOL,
    schema: z.object({
      prompt: z.string().trim().min(1),
      description: z.string().optional().describe("A title of a few words"),
    }),
    plan({ prompt, description }, call) {
      const title = titleOf(description?.trim() || prompt);
      return {
        preview: { summary: `Sub-agent: ${title}`, blocks: [{ kind: "text", text: prompt }] },
        run: () => delegate({ title, prompt }, call),
      };
    },
  });
}

function titleOf(text: string): string {
  const letters = [...text.slice(0, TITLE_LENGTH * 4).replace(/\s+/g, " ")];
  return letters.length > TITLE_LENGTH
    ? `${letters.slice(0, TITLE_LENGTH).join("").trimEnd()}…`
    : letters.join("");
}
