import * as z from "zod";
import { IMAGE_TYPES } from "../model/image.ts";
import type { Display, Incident, Message } from "../model/message.ts";
import { displaySchema, incidentSchema } from "./display.ts";

export const SESSION_FORMAT = 1;

/** What is known of a session when it starts. */
export interface SessionHeader {
  id: string;
  /** The root of the project that it ran in. */
  project: string;
  /** The start of its first message. */
  title: string;
  createdAt: string;
  /** What its project's folder is known by after a move. */
  checkout?: { folder?: string; origin: string | null };
}

/** One line of a session's log. A compaction replaces the context; the messages before it stay in the log. */
export type SessionEntry =
  | ({ type: "session"; v: number } & SessionHeader)
  | { type: "message"; at: string; message: Message; display?: Display }
  /** A message of the sub-agent that a call runs. It is no part of the context. */
  | { type: "subagent"; at: string; callId: string; message: Message; display?: Display }
  | { type: "incident"; at: string; incident: Incident }
  | { type: "compaction"; at: string; messages: Message[] };

/** Where sessions are kept. */
export interface SessionStore {
  append(id: string, entry: SessionEntry): Promise<void>;
  /** No entries means no such session. */
  read(id: string): Promise<SessionEntry[]>;
  /** The most recently used first. */
  list(): Promise<SessionSummary[]>;
  /** Keeps other writers from a session until `release`, or throws `busy`. `size` grows with every entry. */
  lock?(id: string): { size(): number; release(): void };
}

/** A session in a list. */
export interface SessionSummary extends SessionHeader {
  updatedAt: string;
}

/** Built on demand, since a new session reads no log. */
export function entrySchema(): z.ZodType<SessionEntry> {
  const text = z.string();
  const retained = z.object({ key: text, digest: text, input: text.optional(), ifDropped: text }).optional();
  const flag = z.boolean().optional();
  const display = displaySchema();
  const images = z
    .array(z.object({ mediaType: z.enum(IMAGE_TYPES), data: text, width: z.number(), height: z.number() }))
    .optional();
  const message = z.discriminatedUnion("role", [
    z.object({
      role: z.literal("user"),
      content: text,
      attachments: z.array(z.object({ text, retained })).optional(),
      images,
    }),
    z.object({
      role: z.literal("assistant"),
      content: text,
      toolCalls: z.array(z.object({ id: text, name: text, arguments: text })),
      replay: z.object({ model: text, data: z.unknown() }).optional(),
    }),
    z.object({
      role: z.literal("tool"),
      callId: text,
      name: text,
      content: text,
      images,
      isError: flag,
      external: flag,
      retained,
    }),
  ]);
  return z.discriminatedUnion("type", [
    z.object({
      type: z.literal("session"),
      v: z.number(),
      id: text,
      project: text,
      title: text,
      createdAt: text,
      checkout: z.object({ folder: text.optional(), origin: text.nullable() }).optional(),
    }),
    z.object({ type: z.literal("message"), at: text, message, display }),
    z.object({ type: z.literal("subagent"), at: text, callId: text, message, display }),
    z.object({ type: z.literal("incident"), at: text, incident: incidentSchema() }),
    z.object({ type: z.literal("compaction"), at: text, messages: z.array(message) }),
  ]);
}
