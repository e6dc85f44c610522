import type { Tool } from "@metier/core";

/** A file that a client may read. */
export interface McpResource {
  uri: string;
  name: string;
  description?: string;
  mimeType?: string;
}

/** The files that a server offers. */
export interface McpResources {
  template: { uriTemplate: string; name: string; description: string };
  /** One page. `nextCursor` comes back as `cursor`. */
  list(cursor?: string): Promise<{ resources: McpResource[]; nextCursor?: string }>;
  /** `undefined` if there is no such resource. */
  read(uri: string): Promise<{ bytes: Uint8Array; mimeType?: string } | undefined>;
}

/** A skill as the skills extension lists it. `describeSkill` makes one. */
export type McpSkill = {
  /** The address of its `SKILL.md`. */
  uri: string;
  frontmatter: { name: string; description: string; [key: string]: unknown };
  resources: { uri: string; digest: string; size: number }[] | "dynamic";
};

/** The skills that a server offers through the skills extension (SEP-2640). */
export interface McpSkills {
  /** One page. `nextCursor` comes back as `cursor`. */
  list(cursor?: string): Promise<{ skills: McpSkill[]; nextCursor?: string }>;
  /** Nothing, if `uri` is not the address of a skill's `SKILL.md`. */
  get(uri: string): Promise<McpSkill | undefined>;
}

/** What a server offers. */
export interface McpService {
  name: string;
  version: string;
  /** For the client's model, on when to use this server. */
  instructions?: string;
  /** Asked afresh for each request, with the name that the client gave. Only `SAFE` calls run. */
  tools(client: string | undefined): Promise<readonly Tool[]>;
  resources?: McpResources;
  /** Needs `resources`, through which clients read the skills' files. */
  skills?: McpSkills;
  /** Asked every few seconds. When the answer changes, the client is told to list again. */
  revision?(): Promise<string>;
}
