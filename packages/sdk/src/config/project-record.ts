import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MetierError } from "@metier/core";
import { projectKey } from "@metier/library";
import * as z from "zod";

const FORMAT = 1;

/** What a person has decided about one project. It lies in their home, where the project cannot write it. */
export interface ProjectRecord {
  /** The digest of the settings that they trusted. */
  trusted?: string;
  grants: string[];
}

export function recordFile(metierHome: string, projectRoot: string): string {
  return join(metierHome, "projects", `${projectKey(projectRoot)}.json`);
}

export function readRecord(file: string): ProjectRecord {
  if (!existsSync(file)) return { grants: [] };
  const schema = z.object({
    version: z.literal(FORMAT),
    trusted: z.string().optional(),
    grants: z.array(z.string()),
  });
  try {
    const { trusted, grants } = schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
    return { trusted, grants };
  } catch (cause) {
    throw new MetierError(
      "bad-project-record",
      `${file} is damaged, or of a newer Metier. Delete it to forget this project's trust and grants.`,
      { cause },
    );
  }
}

export async function writeRecord(file: string, root: string, record: ProjectRecord): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, `${JSON.stringify({ version: FORMAT, root, ...record }, null, 2)}\n`);
}
