import type { LoggingAgent } from "@metier/agents";
import type { Message, Model } from "@metier/core";
import type { MemoryContext } from "./context.ts";

/** A session of this project that can be learned from. */
export interface SourceSession {
  id: string;
  /** The session that its evidence counts as. A fork repeats another's, and so cannot corroborate it. */
  countsAs: string;
  /** Where a list has none, the first message stands in. */
  title?: string;
  updatedAt: string;
  read(): Promise<{ message: Message; at: string }[]>;
}

/** One agent's sessions in this project, oldest first, and the model that reads them. */
export interface SessionSource {
  sessions: SourceSession[];
  /** Where to find the ids of its sessions. */
  hint: string;
  model(name?: string): Promise<Model>;
}

export async function ownSessions(context: MemoryContext): Promise<SessionSource> {
  const { sessions: store } = context.storage;
  const sessions = (await store.list())
    .filter(({ project }) => project === context.projectRoot)
    .reverse()
    .map(({ id, title, updatedAt }) => ({
      id,
      countsAs: id,
      title,
      updatedAt,
      read: async () => (await store.read(id)).filter((entry) => entry.type === "message"),
    }));
  return { sessions, hint: "See: metier sessions", model: async (name) => context.model(name) };
}

/** With no model of Metier's own, the agent itself reads its sessions. */
export async function agentSessions(context: MemoryContext, agent: LoggingAgent): Promise<SessionSource> {
  const [{ readSession }, { agentLogs, projectMatcher }, { installedAgent, ownModel }] = await Promise.all([
    import("@metier/agents"),
    import("../agents/logs.ts"),
    import("../agents/open.ts"),
  ]);
  const { logs } = await agentLogs(context, { agents: [agent] });
  const isHere = projectMatcher(context.projectRoot);
  const sessions = logs
    .filter((log) => !log.isSubagent && isHere(log))
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt))
    .map((log) => ({
      id: `${agent}-${log.id}`,
      countsAs: `${agent}-${log.origin}`,
      updatedAt: log.updatedAt,
      read: async () => (await readSession(log)).entries,
    }));
  let opened: ReturnType<typeof installedAgent> | undefined;
  return {
    sessions,
    hint: `Write it as ${agent}-<the session's id>.`,
    async model(name) {
      const own = ownModel(context, name);
      if (own) return own;
      // It has no tools here, so it needs no sandbox.
      opened ??= installedAgent(context, agent, { unsandboxed: true });
      return (await opened).model;
    },
  };
}
