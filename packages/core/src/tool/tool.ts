import * as z from "zod";
import type { Message, Preview, ToolResult } from "../model/message.ts";
import type { ToolDefinition } from "../model/model.ts";

/** How much harm a call can do: none, some that is easily undone, or any. */
export type RiskLevel = "SAFE" | "CAUTION" | "DESTRUCTIVE";

/** What a tool's own rules make of a call. Only a person can approve `HIGH_RISK`. */
export type RuleVerdict = "LOW_RISK" | "HIGH_RISK" | "UNKNOWN";

/** What a tool may know of the conversation that calls it. */
export interface ToolContext {
  signal: AbortSignal;
  /** What the model has in its context now. */
  messages: readonly Message[];
  /** The characters of a result that reach the model whole, for a tool that can give its result in parts. */
  outputLimit?: number;
  /** The id of this call, as its events give it. */
  callId?: string;
  /** The title of the sub-agent that makes the call, if one does. */
  task?: string;
}

/** What a call would do, worked out before anything is changed. The plan that is approved is the one that runs. */
export interface ToolPlan {
  /** `SAFE` by default. */
  riskLevel?: RiskLevel;
  /** `UNKNOWN` by default. */
  ruleVerdict?: RuleVerdict;
  preview: Preview;
  /** The shell command, for grants such as `bash(npm test:*)`. */
  command?: string;
  /** The simple commands of a pipe or chain, which grants may cover one by one. Leave it out if they are not all of it. */
  parts?: { command: string; readOnly?: boolean }[];
  /** One of the `parts` runs what is piped into it, as `sh` does, so a yes is remembered only for the whole line. */
  runsPipedText?: boolean;
  /** For deny rules: every command that may run, however nested, as unquoted words with single spaces. */
  commands?: string[];
  /** The starts of commands whose further words are computed. Only a person can approve one that may be denied. */
  openEnded?: string[];
  /** `commands` may be incomplete, so where commands are denied only a person can approve this call. */
  opaque?: boolean;
  /** The host that the call contacts, with any port, for grants such as `web_fetch(docs.example.com)`. */
  host?: string;
  /** Only a person, or a grant that names this very `host`, may approve the call. */
  exactGrant?: boolean;
  /** The call only looks, and is confined. It runs unasked when a person is present, in a read-only session too. */
  readOnly?: boolean;
  /** Names that must be granted beside the tool's own, such as `network`. */
  needs?: string[];
  /** Auto mode may not approve this call; a person or a grant may. */
  manualOnly?: boolean;
  /** Does the work, or returns a further plan, which is approved in its turn. */
  run(): Promise<ToolResult | ToolPlan>;
}

/** Something that a model can call. Make one with `defineTool`. */
export interface Tool extends ToolDefinition {
  /** Longer results lose their middle. By default 30,000 characters, or less in a small context window. */
  readonly outputLimit?: number;
  /** Checks the input and plans the call, changing nothing. A result in place of a plan is a refusal. */
  plan(input: unknown, context: ToolContext): Promise<ToolPlan | ToolResult>;
}

type Awaitable<T> = T | Promise<T>;

type ToolSpec<Input> = {
  name: string;
  description: string;
  schema: z.ZodType<Input>;
  outputLimit?: number;
} & (
  | { plan(input: Input, context: ToolContext): Awaitable<ToolPlan | ToolResult> }
  | {
      riskLevel?: RiskLevel;
      ruleVerdict?: RuleVerdict;
      run(input: Input, context: ToolContext): Awaitable<string | ToolResult>;
    }
);

/** Makes a tool from one schema. Give it `run` if every call has the same risk, else `plan`. */
export function defineTool<Input>(spec: ToolSpec<Input>): Tool {
  const { name, description, schema, outputLimit } = spec;
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input", override: dropImpliedBounds });
  return {
    name,
    description,
    parameters,
    outputLimit,
    async plan(raw, context) {
      const parsed = schema.safeParse(schema.safeParse(raw).success ? raw : withoutNulls(raw));
      if (!parsed.success) return toolError(`Wrong arguments for ${name}:\n${z.prettifyError(parsed.error)}`);
      if ("plan" in spec) return spec.plan(parsed.data, context);
      return {
        riskLevel: spec.riskLevel,
        ruleVerdict: spec.ruleVerdict,
        preview: previewOf(name, parsed.data),
        async run() {
          const result = await spec.run(parsed.data, context);
          if (typeof result === "string") return { content: result };
          // A tool written in JavaScript may return any data.
          return typeof result?.content === "string" ? result : { content: JSON.stringify(result) ?? "" };
        },
      };
    },
  };
}

/** A result that tells the model what went wrong. */
export function toolError(content: string): ToolResult {
  return { content, isError: true };
}

/** A readable preview for a tool that has none of its own: one argument a line. */
export function previewOf(name: string, input: unknown): Preview {
  const lines = Object.entries(input ?? {}).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return { summary: name, blocks: lines.length ? [{ kind: "text", text: lines.join("\n") }] : [] };
}

// Many models write null for an argument that they mean to leave out.
function withoutNulls(input: unknown): unknown {
  if (typeof input !== "object" || input === null) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}

// zod spells out the safe range of every integer, which costs tokens on each request and says nothing.
function dropImpliedBounds({ jsonSchema }: { jsonSchema: { minimum?: number; maximum?: number } }): void {
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}
