import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Environment, ShellOptions } from "../shell-types.ts";
import { absolutePath, entryAt, isWithin, realPath } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Backend } from "./backend.ts";
import { cacheVariables, OFFLINE } from "./caches.ts";
import { cleanUpOnExit, SYSTEM_ENV } from "./cleanup-on-exit.ts";
import { planLayout } from "./layout.ts";
import { npmrcWithoutSecrets } from "./npmrc.ts";

// Package managers leave read-only folders, which cannot be emptied as they are.
const REMOVE = 'chmod -R u+rwX "$1"; rm -rf "$1"';

/** One shell's sandbox. Its temporary folder lasts, and its rules are computed again for each command. */
export class Sandbox {
  readonly #backend: Backend;
  readonly #workspace: Workspace;
  readonly #options: ShellOptions;
  readonly #widened: string[];
  readonly #hiddenNpmrc: string | undefined;
  #scratch: { folder: string; cancelCleanup(): void } | undefined;

  constructor(backend: Backend, workspace: Workspace, options: ShellOptions) {
    const home = options.home ?? workspace.home ?? options.env.HOME;
    this.#backend = backend;
    this.#workspace = { ...workspace, home, skillFolders: () => workspace.skillFolders() };
    this.#options = options;
    // A path in the workspace is writable already, and a command could turn it into a link to anywhere.
    this.#widened = (options.sandbox?.writable ?? [])
      .map((path) => absolutePath(path, workspace.root, home))
      .filter((path) => !isWithin(path, workspace.root))
      .map(realPath);
    for (const path of this.#widened.filter((path) => !entryAt(path)))
      options.warn?.(
        `sandbox.writable names ${path}, which does not exist. Create it, or commands cannot write there.`,
      );
    const npmrc = home && realPath(join(home, ".npmrc"));
    this.#hiddenNpmrc = npmrc && entryAt(npmrc) && !this.#widened.includes(npmrc) ? npmrc : undefined;
  }

  /** Sets up the sandbox, calls `launch` with the arguments and variables that enter it, and cleans up. */
  async confine<T>(
    network: boolean,
    launch: (prefix: string[], env: Environment) => Promise<T>,
  ): Promise<{ result: T; undone: string[] }> {
    const { env, cacheFolder } = this.#options;
    const scratch = this.#scratchFolder();
    const cache = realPath(cacheFolder ?? join(scratch, "cache"));
    mkdirSync(cache, { recursive: true });
    const layout = await planLayout(this.#workspace, {
      own: [cache, join(scratch, "tmp")],
      widened: this.#widened,
      replaced: this.#backend.replaced,
      needed: (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder)),
    });
    const cwd = realPath(this.#workspace.cwd);
    const { prefix, temp, release } = this.#backend.confine({ layout, cwd, network, scratch });
    const npm = this.#hiddenNpmrc ? { npm_config_userconfig: join(temp, ".npmrc") } : {};
    const variables = {
      ...cacheVariables(cache, env),
      ...npm,
      ...(network ? {} : OFFLINE),
      TMPDIR: temp,
      TMP: temp,
      TEMP: temp,
      // Root cannot give files away in the sandbox, and tar would fail trying.
      TAR_OPTIONS: `${env.TAR_OPTIONS ?? ""} --no-same-owner`,
    };
    const result = await launch(prefix, variables).catch((error: unknown) => {
      release();
      throw error;
    });
    return { result, undone: release() };
  }

  async close(): Promise<void> {
    const scratch = this.#scratch;
    if (!scratch) return;
    this.#scratch = undefined;
    await new Promise((done) =>
      execFile("/bin/sh", ["-c", REMOVE, "sh", scratch.folder], { env: SYSTEM_ENV }, done),
    );
    scratch.cancelCleanup();
  }

  #scratchFolder(): string {
    if (this.#scratch) return this.#scratch.folder;
    const folder = realPath(mkdtempSync(join(tmpdir(), "metier-shell-")));
    this.#scratch = { folder, cancelCleanup: cleanUpOnExit(`sleep 1; ${REMOVE}`, [folder]) };
    mkdirSync(join(folder, "tmp"));
    writeFileSync(join(folder, "empty"), "");
    if (this.#hiddenNpmrc) writeFileSync(join(folder, "tmp/.npmrc"), npmrcWithoutSecrets(this.#hiddenNpmrc));
    return folder;
  }
}
