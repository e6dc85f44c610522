import type { Tool } from "@metier/core";

/** The tools of a runtime's MCP servers, which all its sessions share. */
export interface ServerTools {
  /** Those connected so far. */
  readonly current: readonly Tool[];
  /** Starts the servers in the settings, unless they run already. With none, it loads nothing. */
  connect(): Promise<void>;
}

interface Connection {
  settings: string;
  ready: Promise<void>;
  tools: Tool[];
  ending?: AbortController;
}

/** Calls `start` whenever the servers' settings have changed, and ends the servers that it started before. */
export function serverTools(
  currentSettings: () => object,
  start: (signal: AbortSignal) => Promise<Tool[]>,
): ServerTools {
  let connection: Connection = { settings: "{}", ready: Promise.resolve(), tools: [] };
  return {
    get current() {
      return connection.tools;
    },
    connect() {
      const settings = JSON.stringify(currentSettings());
      if (settings === connection.settings) return connection.ready;
      connection.ending?.abort();
      const ending = new AbortController();
      const tools: Tool[] = [];
      const ready = start(ending.signal).then((started) => void tools.push(...started));
      connection = { settings, ready, tools, ending };
      return ready;
    },
  };
}
