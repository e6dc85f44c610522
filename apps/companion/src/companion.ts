import { existsSync, mkdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { findHome, MetierError } from "@metier/sdk";
import { BackgroundTasks } from "./background-tasks.ts";
import { Preferences } from "./settings/preferences.ts";
import { type Environment, Workspace } from "./workspace.ts";

export interface CompanionOptions {
  env: Environment;
  workspace?: string;
}

/** The state that is kept across workspaces: the user's environment and preferences. */
export class Companion {
  readonly home: string;
  readonly preferences: Preferences;
  /** The environment that the companion was started in. */
  readonly launchEnv: Environment;
  /** `launchEnv` plus the saved keys. Runtimes read it at each turn. */
  readonly env: Environment;
  workspace: Workspace;
  readonly #closing = new BackgroundTasks();

  private constructor(parts: Pick<Companion, "home" | "preferences" | "launchEnv" | "env" | "workspace">) {
    this.home = parts.home;
    this.preferences = parts.preferences;
    this.launchEnv = parts.launchEnv;
    this.env = parts.env;
    this.workspace = parts.workspace;
  }

  static async start({ env: launchEnv, workspace: named }: CompanionOptions): Promise<Companion> {
    const { user: home, metier } = findHome(launchEnv);
    const preferences = new Preferences(metier);
    const { workspace: last, keys } = preferences.read();
    const env = { ...launchEnv };
    for (const [name, key] of Object.entries(keys)) env[name] ||= key;
    const folder =
      named === undefined
        ? last && existsSync(last)
          ? last
          : defaultWorkspace(home)
        : resolveTypedPath(named, home);
    return new Companion({ home, preferences, launchEnv, env, workspace: await Workspace.open(folder, env) });
  }

  /** Moves to a folder as a person types or pastes it, and starts there next time too. */
  async moveTo(typed: string): Promise<void> {
    const folder = resolveTypedPath(typed, this.home);
    if (!isAbsolute(folder))
      throw new MetierError("no-folder", "Give the folder's whole path, such as ~/code/shop.");
    if (this.workspace.isBusy)
      throw new MetierError("busy", "A chat or a verification is still running here. Stop it first.");
    const next = await Workspace.open(folder, this.env);
    this.preferences.update((saved) => ({ ...saved, workspace: folder }));
    // Closing may take a while, to learn from the chats there.
    this.#closing.add(this.workspace.close());
    this.workspace = next;
  }

  async close(): Promise<void> {
    await Promise.all([this.#closing.finished(), this.workspace.close()]);
  }

  /** Saves a provider's key under its variable's name, or forgets it. The environment's own key wins. */
  setKey(variable: string, key: string | undefined): void {
    this.preferences.update(({ keys: { [variable]: _, ...others }, ...saved }) => ({
      ...saved,
      keys: key ? { ...others, [variable]: key } : others,
    }));
    this.env[variable] = this.launchEnv[variable] || key;
  }
}

/** Removes the quotes that a file manager puts around a copied path. */
export function unquoted(typed: string): string {
  return typed.replace(/^(["'])(.*)\1$/, "$2");
}

/** A typed or pasted path, with quotes removed, and a `file:` URL or a leading `~` resolved. */
function resolveTypedPath(typed: string, home: string): string {
  const path = unquoted(typed);
  return path.startsWith("file:///") ? fileURLToPath(path) : path.replace(/^~(?=$|[/\\])/, () => home);
}

function defaultWorkspace(home: string): string {
  const folder = join(home, "Metier");
  mkdirSync(folder, { recursive: true });
  return folder;
}
