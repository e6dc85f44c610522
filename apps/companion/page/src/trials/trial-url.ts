export const TABS = ["evidence", "cases", "improve"] as const;

/** The URL of a part of a skill's trial. With `draft`, the cases open on the dialog that drafts some. */
export function trialUrl(id: string, tab: (typeof TABS)[number], { draft = false } = {}): string {
  return `/trials/${id}${tab === "evidence" ? "" : `?tab=${tab}`}${draft ? "&draft" : ""}`;
}
