import { type Command, Option } from "@commander-js/extra-typings";
import type { Runtime, Session, SessionOptions } from "@metier/sdk";
import { blameFlags, type LibraryFlags, MODEL, repeated } from "./command.ts";

/** The flags that `run` and the chat share. */
export type SessionFlags = LibraryFlags & {
  model?: string;
  allow?: string[];
  auto?: true;
  plan?: boolean;
  continue?: true;
  session?: string;
};

export function withSessionFlags(command: Command<[], LibraryFlags>): Command<[], SessionFlags> {
  return command
    .option(...MODEL)
    .option(
      "--allow <grant>",
      "approve in advance: a tool, or a prefix as in 'bash(npm test:*)' (repeatable)",
      repeated,
    )
    .option("--auto", "let rules and a classifier approve what is plainly harmless")
    .option("--plan", "start in plan mode: the agent may look, but change nothing")
    .option("--no-plan", "let a session that is in plan mode make changes")
    .addOption(new Option("-c, --continue", "resume this project's latest session").conflicts("session"))
    .option("--session <id>", "resume this session");
}

/** Starts or resumes the session that the flags name. */
export async function openSession(
  { sessions }: Runtime,
  flags: SessionFlags,
  extra: SessionOptions = {},
): Promise<Session> {
  const options = { allow: flags.allow, auto: flags.auto, ...extra };
  const isNew = flags.session === undefined && !flags.continue;
  const session = await (isNew ? sessions.create(options) : sessions.resume(flags.session, options)).catch(
    blameFlags,
  );
  session.planning = flags.plan ?? session.planning;
  return session;
}
