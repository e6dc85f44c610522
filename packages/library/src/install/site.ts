import { createHash } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { MetierError, messageOf } from "@metier/core";
import { type Diagnostic, slugOf } from "@metier/skills";
import pLimit from "p-limit";
import * as z from "zod";
import type { Environment } from "../folders/folders.ts";
import { withoutCredentials } from "./credentials.ts";
import { type Downloader, downloaderFor } from "./download.ts";
import { type Entry, MAX_BYTES, requireInside, unpack, writeEntries } from "./formats/archive.ts";
import { firstIssue, parseJson } from "./formats/json.ts";
import { type Source, WELL_KNOWN } from "./source.ts";
import type { FetchOptions } from "./types.ts";

const MAX_INDEX_BYTES = 4 * 1024 * 1024;
const MAX_SITE_BYTES = 512 * 1024 * 1024;
const AT_ONCE = 6;
const NAMED = z.looseObject({ name: z.string() });
const INDEX = z.object({
  $schema: z
    .string()
    .regex(/\/discovery\/0\.[12]\.\d+\/schema\.json$/, "this Metier reads versions 0.1 and 0.2 of the index")
    .optional(),
  skills: z.array(NAMED).max(1_000),
});
/** Version 0.1 of the index lists a skill's files, and 0.2 gives one file or archive with its digest. */
const FILE_LIST = z.object({ files: z.array(z.string()).max(2_000) });
const ARTIFACT = z.object({
  type: z.enum(["skill-md", "archive"]),
  url: z.string(),
  digest: z.string().regex(/^sha256:[\da-f]{64}$/i, "it must be sha256: and 64 hex digits"),
});

type Get = (path: string) => Promise<Buffer>;

/**
 * Downloads the skills that a site lists under `.well-known` into `target`, a folder each, and gives the index's address.
 * A skill that cannot be had is a diagnostic.
 */
export async function downloadSite(
  env: Environment,
  source: Source,
  target: string,
  options: FetchOptions,
): Promise<{ index: string; diagnostics: Diagnostic[] }> {
  if (!URL.canParse(source.address)) throw new MetierError("bad-source", `${source.location} is not a URL.`);
  const downloader = downloaderFor(new URL(source.address), env, options);
  try {
    const { url, bytes } = await findIndex(downloader, source);
    const index = withoutCredentials(url.href);
    const all = parseJson(bytes, INDEX, index).skills;
    const byFolder = new Map(
      all.toReversed().map((skill) => [slugOf(skill.name).slice(0, 64) || "skill", skill]),
    );
    const named = [...byFolder].filter(([folder]) => source.only?.includes(folder));
    const wanted = named.length === source.only?.length ? named : [...byFolder];
    let room = MAX_SITE_BYTES;
    const spend = (size: number): void => {
      room -= size;
      if (room < 0) throw new Error("the site's skills hold more than 512 MiB. Name one, after an @.");
    };
    const get: Get = async (path) => {
      spend(0);
      const found = await downloader.get(new URL(path, url), MAX_BYTES);
      if (!found) throw new Error(`the site has no ${withoutCredentials(path)}.`);
      spend(found.length);
      return found;
    };
    await mkdir(target, { recursive: true });
    const limit = pLimit(AT_ONCE);
    const download = async (folder: string, skill: z.infer<typeof NAMED>): Promise<Diagnostic[]> => {
      try {
        options.onProgress?.(`Fetching ${folder}`);
        await writeEntries(join(target, folder), await entriesOf(skill, get, spend));
        return [];
      } catch (error) {
        await rm(join(target, folder), { recursive: true, force: true });
        const message = `Could not fetch it: ${messageOf(error).replaceAll(`${target}/`, "")}`;
        return [{ code: "fetch-failed", severity: "error", path: folder, message }];
      }
    };
    const failures = await Promise.all(wanted.map((each) => limit(download, ...each)));
    return { index, diagnostics: failures.flat() };
  } finally {
    await downloader.close();
    options.signal?.throwIfAborted();
  }
}

async function findIndex(downloader: Downloader, source: Source): Promise<{ url: URL; bytes: Buffer }> {
  const [, site = source.address, folder] = WELL_KNOWN.exec(source.address) ?? [];
  for (const name of folder ? [folder] : ["agent-skills", "skills"]) {
    const url = new URL(`${site.replace(/\/*(?:\?.*)?$/, "")}/.well-known/${name}/index.json`);
    const bytes = await downloader.get(url, MAX_INDEX_BYTES).catch((error) => {
      throw new MetierError(
        "fetch-failed",
        `Could not fetch ${withoutCredentials(url.href)}: ${messageOf(error)}`,
      );
    });
    // Many sites answer any address with their home page.
    if (bytes && !/^\s*</.test(bytes.toString("utf8", 0, 100))) return { url, bytes };
  }
  throw new MetierError(
    "no-index",
    `${withoutCredentials(site)} publishes no skills: it has no .well-known/${folder ?? "agent-skills"}/index.json.`,
  );
}

async function entriesOf(
  skill: z.infer<typeof NAMED>,
  get: Get,
  spend: (size: number) => void,
): Promise<Entry[]> {
  const listed = "url" in skill ? undefined : FILE_LIST.safeParse(skill).data;
  if (listed) {
    const entries: Entry[] = [];
    for (const path of listed.files) {
      requireInside(`${skill.name}/${path}`);
      entries.push({
        path,
        bytes: await get([skill.name, ...path.split("/")].map(encodeURIComponent).join("/")),
      });
    }
    return entries;
  }
  const { data, error } = ARTIFACT.safeParse(skill);
  if (!data) throw new Error(`its entry is faulty: ${firstIssue(error)}.`);
  const bytes = await get(data.url);
  if (`sha256:${createHash("sha256").update(bytes).digest("hex")}` !== data.digest.toLowerCase())
    throw new Error("what the site sent does not have the digest that its index gives. Tell its owner.");
  const entries = data.type === "archive" ? await unpack(bytes) : [{ path: "SKILL.md", bytes }];
  for (const entry of entries) spend("bytes" in entry ? entry.bytes.length : 0);
  return entries;
}
