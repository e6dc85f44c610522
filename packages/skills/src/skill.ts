/** Where a skill comes from, in order of precedence. */
export type Scope = "project" | "extra" | "user" | "bundled";

/** A folder in which to look for skills. */
export interface SkillRoot {
  path: string;
  scope: Scope;
  /** The plugin that its skills belong to. */
  plugin?: SkillPlugin;
  /** Each Markdown file below it, or the file that it is, is a card that only a user invokes, and needs no frontmatter. */
  commands?: true;
  /** The name of a folder directly in it that is not read. */
  except?: string;
}

/** Another agent's plugin, read in place. */
export interface SkillPlugin {
  /** The `kit` of `kit:plan`. */
  name: string;
  /** The absolute folder that `${CLAUDE_PLUGIN_ROOT}` means. */
  root: string;
}

/** What a skill's frontmatter says of it. Plain JSON, so that it can be cached. */
export interface SkillMetadata {
  /** As written, if it was. */
  name?: string;
  description: string;
  title?: string;
  tags: string[];
  /** False under `disable-model-invocation`, or a discovered skill's `allow_implicit_invocation: false`. */
  modelInvocable: boolean;
  userInvocable: boolean;
  /** Shown to people; grants nothing. */
  allowedTools: string[];
  argumentHint?: string;
  /** The names declared under `arguments`. */
  arguments: string[];
  /** Every other key, as written. */
  extra: Record<string, unknown>;
}

/** A discovered skill: its metadata and its place, never its body. */
export interface Skill extends SkillMetadata {
  id: string;
  /** The skill's Markdown file: absolute, as discovered, links unresolved. */
  path: string;
  scope: Scope;
  /** `folder` and `domain` own the folder of `path`; a `card` is that one file, as a domain's member is. */
  shape: "folder" | "domain" | "card";
  /** The id of the skill that this one is a member of. */
  parent?: string;
  plugin?: SkillPlugin;
  /** It lies in another agent's folder of commands. */
  command?: true;
}

/** Something that a person should know of a skill's file. The message ends with the remedy. */
export interface Diagnostic {
  code: string;
  severity: "error" | "warning" | "info";
  path: string;
  line?: number;
  message: string;
}
