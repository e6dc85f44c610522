import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Environment, ShellOptions } from "../shell-types.ts";
import { absolutePath, entryAt, isWithin, realPath } from "../workspace/paths.ts";
import type { TempFolder, Workspace } from "../workspace/workspace.ts";
import type { Backend, Loopback } from "./backend.ts";
import { cacheVariables, OFFLINE } from "./caches.ts";
import { cleanUpOnExit, SYSTEM_ENV } from "./cleanup-on-exit.ts";
import type { Conditions } from "./explain.ts";
import { gitSettings } from "./git-settings.ts";
import { planLayout } from "./layout.ts";
import { npmrcWithoutSecrets } from "./npmrc.ts";

// Package managers leave read-only folders, which cannot be emptied as they are.
const REMOVE = 'chmod -R u+rwX "$1"; rm -rf "$1"';
// A socket's path has at most 104 bytes on macOS, whose own temporary folder takes half of them.
const scratchParent = (): string => (process.platform === "darwin" ? "/tmp" : tmpdir());
const RESTORE_EVERY_MS = 500;
// Set to `diff`, this makes even a bare `git diff` print another repository's copy of a denied file.
const NO_SUBMODULE_TEXT = { "diff.submodule": "short" };

/** One shell's sandbox. Its temporary folder lasts, and its rules are computed again for each command. */
export class Sandbox {
  readonly #backend: Backend;
  readonly #workspace: Workspace;
  readonly #options: ShellOptions;
  readonly #widened: string[];
  readonly #hiddenNpmrc: string | undefined;
  #scratch: { folder: string; cancelCleanup(): void } | undefined;
  #loopback: Promise<Loopback | undefined> | undefined;
  /** Those without the network, which share the loopback. */
  #jobs = 0;

  constructor(backend: Backend, workspace: Workspace, options: ShellOptions) {
    const home = options.home ?? workspace.home ?? options.env.HOME;
    this.#backend = backend;
    this.#workspace = {
      ...workspace,
      home,
      skillFolders: () => workspace.skillFolders(),
      denied: workspace.denied?.bind(workspace),
    };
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

  /** Nothing until a command has run. */
  get tempFolder(): TempFolder | undefined {
    const real = this.#scratch && join(this.#scratch.folder, "tmp");
    return real ? { real, seenAs: this.#backend.tempAsSeen(real) } : undefined;
  }

  /** Sets up the sandbox, calls `launch` with the arguments and variables that enter it, and cleans up. */
  async confine<T>(
    { network, readOnly, isJob }: { network: boolean; readOnly: boolean; isJob: boolean },
    launch: (prefix: string[], env: Environment) => Promise<T>,
  ): Promise<{ result: T; conditions: Conditions }> {
    const { env, cacheFolder } = this.#options;
    const scratch = this.#scratchFolder();
    const cache = realPath(cacheFolder ?? join(scratch, "cache"));
    mkdirSync(cache, { recursive: true });
    const cleanups: (() => void)[] = isJob && !network ? [this.#holdLoopback()] : [];
    try {
      const loopback = await this.#loopback;
      const layout = await planLayout(this.#workspace, {
        own: [cache, join(scratch, "tmp")],
        widened: this.#widened,
        replaced: this.#backend.replaced,
        needed: (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder)),
        readOnly,
      });
      const cwd = realPath(this.#workspace.cwd);
      const confined = this.#backend.confine({ layout, cwd, network, loopback, scratch, env });
      const undone = new Set<string>();
      const restore = (): void => {
        for (const path of confined.restore()) undone.add(path);
      };
      // A job may run for hours, and what it plants must not wait that long.
      if (isJob) cleanups.push(repeat(restore, RESTORE_EVERY_MS));
      cleanups.push(confined.release);
      const variables = { ...this.#variables(scratch, cache, network), ...confined.variables };
      const forGit = layout.denied.length > 0 ? gitSettings({ ...env, ...variables }, NO_SUBMODULE_TEXT) : {};
      const result = await launch(confined.prefix, { ...variables, ...forGit }).finally(restore);
      const jobs = this.#jobs > (isJob && !network ? 1 : 0) ? (loopback ? "shared" : "apart") : undefined;
      return { result, conditions: { network, readOnly, jobs, undone: [...undone], denied: layout.denied } };
    } finally {
      for (const cleanup of cleanups) cleanup();
    }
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

  #holdLoopback(): () => void {
    this.#jobs++;
    this.#loopback ??= this.#backend.shareLoopback();
    return () => {
      if (--this.#jobs > 0) return;
      void this.#loopback?.then((loopback) => loopback?.close());
      this.#loopback = undefined;
    };
  }

  #variables(scratch: string, cache: string, network: boolean): Environment {
    const { env } = this.#options;
    const temp = this.#backend.tempAsSeen(join(scratch, "tmp"));
    return {
      ...cacheVariables(cache, env),
      ...(this.#hiddenNpmrc ? { npm_config_userconfig: join(temp, ".npmrc") } : {}),
      ...(network ? {} : OFFLINE),
      TMPDIR: temp,
      TMP: temp,
      TEMP: temp,
      // Root cannot give files away in the sandbox, and tar would fail trying.
      TAR_OPTIONS: `${env.TAR_OPTIONS ?? ""} --no-same-owner`,
    };
  }

  #scratchFolder(): string {
    if (this.#scratch) return this.#scratch.folder;
    const folder = realPath(mkdtempSync(join(scratchParent(), "metier-shell-")));
    this.#scratch = { folder, cancelCleanup: cleanUpOnExit(`sleep 1; ${REMOVE}`, [folder]) };
    mkdirSync(join(folder, "tmp"));
    writeFileSync(join(folder, "empty"), "");
    if (this.#hiddenNpmrc) writeFileSync(join(folder, "tmp/.npmrc"), npmrcWithoutSecrets(this.#hiddenNpmrc));
    return folder;
  }
}

/** Repeats `work` until the returned function is called. */
function repeat(work: () => void, everyMs: number): () => void {
  const timer = setInterval(() => {
    try {
      work();
    } catch {
      // The command may be changing the same path. There is a next time.
    }
  }, everyMs);
  return () => clearInterval(timer);
}
