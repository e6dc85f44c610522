import { existsSync, mkdirSync, realpathSync } from "node:fs";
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
  /** The folder that the agent works in, which may lie below its project's root. */
  folder: string;
  /** The open workspace, or the wrong setting that keeps it from opening. */
  #opened: Workspace | MetierError;
  #reopening: Promise<void> | undefined;
  readonly #closing = new BackgroundTasks();

  private constructor(
    parts: Pick<Companion, "home" | "preferences" | "launchEnv" | "env" | "folder">,
    opened: Workspace | MetierError,
  ) {
    this.home = parts.home;
    this.preferences = parts.preferences;
    this.launchEnv = parts.launchEnv;
    this.env = parts.env;
    this.folder = parts.folder;
    this.#opened = opened;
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
    const opened = await tryOpen(folder, env);
    return new Companion({ home, preferences, launchEnv, env, folder: realpathSync(folder) }, opened);
  }

  /** Throws while a wrong setting keeps it from opening. */
  get workspace(): Workspace {
    if (this.#opened instanceof MetierError) throw this.#opened;
    return this.#opened;
  }

  /** Opens a workspace whose settings were wrong, if they have been mended since. */
  async reopen(): Promise<void> {
    if (this.#opened instanceof Workspace) return;
    this.#reopening ??= tryOpen(this.folder, this.env)
      .then((opened) => {
        this.#opened = opened;
      })
      .finally(() => {
        this.#reopening = undefined;
      });
    await this.#reopening;
  }

  /** Moves to a folder as a person types or pastes it, and starts there next time too. */
  async moveTo(typed: string): Promise<void> {
    const folder = resolveTypedPath(typed, this.home);
    if (!isAbsolute(folder))
      throw new MetierError("no-folder", "Give the folder's whole path, such as ~/code/shop.");
    if (this.#opened instanceof Workspace && this.#opened.isBusy)
      throw new MetierError("busy", "A chat or a verification is still running here. Stop it first.");
    const next = await Workspace.open(folder, this.env);
    this.preferences.update((saved) => ({ ...saved, workspace: folder }));
    await this.#reopening?.catch(() => {});
    // Closing may take a while, to learn from the chats there.
    if (this.#opened instanceof Workspace) this.#closing.add(this.#opened.close());
    this.#opened = next;
    this.folder = realpathSync(folder);
  }

  async close(): Promise<void> {
    await Promise.all([this.#closing.finished(), this.#opened instanceof Workspace && this.#opened.close()]);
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

/** A wrong setting does not stop the app, since the app is where it gets mended. */
function tryOpen(folder: string, env: Environment): Promise<Workspace | MetierError> {
  return Workspace.open(folder, env).catch((error) => {
    if (error instanceof MetierError && error.code === "bad-setting") return error;
    throw error;
  });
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
