import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "@metier/core";
import {
  type Skill,
  SkillLoader,
  SkillRegistry,
  type SkillRoot,
  type StampedDiscovery,
  skillRoots,
} from "@metier/skills";
import { fileMetadataCache } from "@metier/store";
import { openEvidence } from "../evidence/folder.ts";
import type { Folders } from "../folders/folders.ts";
import { screenProject } from "../gate/screen.ts";
import { screeningCache } from "../gate/screenings.ts";
import { readHistories, trialsIn } from "../history/status.ts";
import type { StorageContext } from "../storage/storage.ts";
import type { Warn } from "../warn.ts";
import { renamedIds } from "./renamed.ts";
import { createSearcher } from "./searcher.ts";
import type { LibrarySettings } from "./settings.ts";
import { type ReadUsed, steadyWhileBusy } from "./used.ts";
import { type LibraryView, viewOf } from "./view.ts";

const MAX_READINGS = 8;

/** The options that a host supplies. They may change between reads. */
export interface HostSettings extends LibrarySettings {
  /** Whether the user trusts the project. Until then, its skills that the gate blocks or that link out of it are held back. */
  trusted?: boolean;
  /** The folder of the skills that the host ships. */
  bundled?: string;
  /** Other agents' folders. They come last, and so take no id from any other skill. */
  otherRoots?: readonly SkillRoot[];
  /** The names of the agent's tools, one of which a bundled skill may require. */
  tools?: readonly string[];
  /** For a host that stays open: a large library is watched, so that a read need not look at every file. */
  watch?: boolean;
}

/** Reads the skills on disk, and caches what it has parsed. */
export interface LibraryReader {
  /** Sees the disk as it is, and parses only what has changed. `folders` are further ones of the project's. */
  read(folders?: readonly string[]): Promise<LibraryView>;
  close(): unknown;
}

/** What is kept between reads of one set of folders. Sessions in a monorepo each have their own set. */
interface Reading {
  current?: { options: object; loader: SkillLoader };
  last?: { discovery: StampedDiscovery; findings: object; registry: SkillRegistry };
  next?: Promise<LibraryView>;
}

export function createReader(
  context: StorageContext,
  currentSettings: () => HostSettings,
  warn: Warn,
  readUsed: ReadUsed = async () => [],
): LibraryReader {
  const used = steadyWhileBusy(readUsed);
  const { storage, projectRoot } = context;
  const { cacheFolder } = storage;
  const cache = cacheFolder === undefined ? undefined : fileMetadataCache(cacheFolder);
  const screenings = screeningCache(projectRoot, cacheFolder);
  const searcher = createSearcher(cacheFolder);
  // Only a project that is not trusted is screened.
  const isAccepted = async (skill: Skill) =>
    (await import("../history/acceptance.ts")).isAccepted(context, skill, false);
  const readings = new Map<string, Reading>();
  let isClosed = false;
  const forgetReadings = (): void => {
    for (const { current } of readings.values()) current?.loader.close();
    readings.clear();
  };

  async function readNow(reading: Reading, nested: readonly SkillRoot[]): Promise<LibraryView> {
    reading.next = undefined;
    await storage
      .recover()
      .catch((error) =>
        warn(`An interrupted change to a skill is not yet undone: ${messageOf(error)}`, "not-undone"),
      );
    const settings = currentSettings();
    const roots = [...rootsOf(context, settings), ...nested, ...(settings.otherRoots ?? [])];
    // Between two turns the event loop polls, and so delivers the events of every write that is done by now.
    if (settings.watch) await setImmediate().then(() => setImmediate());
    const watch = settings.watch && nested.length === 0 && !isClosed;
    const options = { roots, watch, confineTo: settings.trusted ? undefined : projectRoot };
    if (!reading.current || !isDeepStrictEqual(reading.current.options, options)) {
      reading.current?.loader.close();
      reading.current = { options, loader: new SkillLoader({ ...options, cache }) };
    }
    const discovery = reading.current.loader.discover();
    const heldBack = await screenProject(settings.trusted ? [] : discovery.skills, screenings, isAccepted);
    const evidence = openEvidence(context);
    const findings = { heldBack, evidence: evidence.problems(discovery.skills) };
    if (reading.last?.discovery !== discovery || !isDeepStrictEqual(reading.last.findings, findings)) {
      const diagnostics = [...discovery.diagnostics, ...findings.evidence];
      reading.last = {
        discovery,
        findings,
        registry: new SkillRegistry({ ...discovery, diagnostics }, heldBack),
      };
    }
    const { registry } = reading.last;
    const histories = await readHistories(context, warn);
    const renamed = renamedIds(settings.disabled ?? [], registry, histories);
    return viewOf(registry, {
      roots,
      renamed,
      settings: { ...settings, disabled: settings.disabled?.map((id) => renamed.get(id) ?? id) },
      trusted: settings.trusted,
      tools: settings.tools,
      trials: await trialsIn(context, registry.all(), histories, evidence),
      used: await used(),
      search: (skills, query, more) => searcher.search(skills, query, { ...more, stamps: discovery.stamps }),
    });
  }

  return {
    read(folders = []) {
      const nested = context.home ? folders.flatMap(nestedRoots) : [];
      const key = JSON.stringify(nested);
      if (!readings.has(key) && readings.size >= MAX_READINGS) forgetReadings();
      const reading = readings.get(key) ?? {};
      readings.set(key, reading);
      // A read costs a `stat` for each skill, so calls that come together share one, which begins after the last of them.
      reading.next ??= setImmediate().then(() => readNow(reading, nested));
      return reading.next;
    },
    close() {
      isClosed = true;
      forgetReadings();
      return searcher.close();
    },
  };
}

function rootsOf({ cwd, projectRoot, home }: Folders, { dirs = [], bundled }: HostSettings): SkillRoot[] {
  if (!home) return dirs.map((path) => ({ path: resolve(cwd, path), scope: "extra" }));
  return skillRoots({ cwd, projectRoot, home: home.user, metierHome: home.metier, extra: dirs, bundled });
}

function nestedRoots(folder: string): SkillRoot[] {
  return skillRoots({ cwd: folder, projectRoot: folder }).filter(({ path }) => existsSync(path));
}
