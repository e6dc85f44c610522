import {
  Conversation,
  type Message,
  MetierError,
  type SessionStore,
  type SessionSummary,
} from "@metier/core";
import { AgentSession } from "./agent-session.ts";
import type { SessionContext } from "./context.ts";
import type { Session, SessionOptions } from "./session.ts";

/** A runtime's sessions. Any number may run at once. */
export interface Sessions {
  create(options?: SessionOptions): Promise<Session>;
  /** Goes on with a saved session: this project's latest, if none is named. Another project's is refused. */
  resume(id?: string, options?: SessionOptions): Promise<Session>;
  /** This project's sessions, or every project's, the latest first. */
  list(options?: { all?: boolean }): Promise<SessionSummary[]>;
  /** What was said in a saved session. It needs no model. */
  read(id: string): Promise<Message[]>;
}

export function createSessions(context: SessionContext, store: SessionStore): Sessions {
  const { projectRoot } = context;
  const list: Sessions["list"] = async ({ all } = {}) =>
    (await store.list()).filter(({ project }) => all || project === projectRoot);
  return {
    list,
    create: async (options = {}) =>
      new AgentSession(context, new Conversation({ store, project: projectRoot }), options),
    async resume(named, options = {}) {
      const id = named ?? (await list())[0]?.id;
      if (id === undefined)
        throw new MetierError("unknown-session", "This project has no session to continue yet.");
      const [header] = await store.read(id);
      if (header?.type === "session" && header.project !== projectRoot)
        throw new MetierError("elsewhere", `This chat belongs to ${header.project}. Move there to go on.`);
      return new AgentSession(context, await Conversation.open(store, id), options);
    },
    read: async (id) => (await Conversation.open(store, id)).transcript,
  };
}
