import { messageOf } from "@metier/core";
import type { Warn } from "@metier/library";
import type { Lifetime } from "../lifetime.ts";
import type { MemoryContext } from "./context.ts";

const LONGEST_MS = 120_000;

type BackgroundContext = MemoryContext & { warn: Warn; lifetime: Lifetime };

/** Learns from a session that has just ended. It never rejects, and the runtime waits for it before it closes. */
export function learnInBackground(context: BackgroundContext, sessionId: string): Promise<void> {
  const learning = learnFrom(context, sessionId)
    .catch((error) =>
      context.warn(`Session ${sessionId} was not learned from. ${messageOf(error)}`, "not-learned"),
    )
    .finally(() => forget());
  const forget = context.lifetime.onClose(() => learning);
  return learning;
}

async function learnFrom(context: BackgroundContext, ended: string): Promise<void> {
  const { learn } = await import("./learn.ts");
  const signal = AbortSignal.timeout(LONGEST_MS);
  const { sessions, projection } = await learn(context, { ended, signal });
  for (const { path, line, message, code } of projection?.diagnostics ?? [])
    context.warn(`${path}${line ? `:${line}` : ""}: ${message}`, code);
  const error = sessions[0]?.error;
  if (error) throw new Error(error.message);
}
