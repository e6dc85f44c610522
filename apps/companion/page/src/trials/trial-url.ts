export const TABS = ["evidence", "cases", "improve"] as const;

interface Opening {
  /** The cases open on the dialog that drafts some. */
  draft?: boolean;
  /** What Improve opens on. */
  aim?: string;
}

/** The URL of a part of a skill's trial. */
export function trialUrl(id: string, tab: (typeof TABS)[number], { draft, aim }: Opening = {}): string {
  return `/trials/${id}${tab === "evidence" ? "" : `?tab=${tab}`}${draft ? "&draft" : ""}${aim ? `&aim=${aim}` : ""}`;
}
