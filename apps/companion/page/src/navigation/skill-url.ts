import type { SkillSummary } from "@metier/sdk";
import { useSearchParams } from "wouter";

const SCOPES = ["project", "extra", "user", "bundled"] as const;

/** An id alone means the skill in use. This picks one that it hides, or that is removed or broken. */
export interface Choice {
  scope?: SkillSummary["scope"];
  /** The path of its Markdown file. */
  at?: string;
}

/** The URL of a skill's page. It holds the open tab, so that a reload and the back button keep it. */
export function skillUrl(
  id: string,
  part: Choice & { tab?: string; file?: string; edit?: string; from?: "audit" } = {},
): string {
  const search = new URLSearchParams(Object.entries(part).filter(([, value]) => value)).toString();
  return `/skills/${id}${search && `?${search}`}`;
}

/** The choice that the page's address holds. */
export function useChoice(): Choice {
  const [params] = useSearchParams();
  return { scope: SCOPES.find((scope) => scope === params.get("scope")), at: params.get("at") ?? undefined };
}

/** Where the unsaved text of a skill's file is kept. */
export function draftKey(id: string, path: string, { at = "" }: Choice = {}): string {
  return `edit:${id}:${path}:${at}`;
}
