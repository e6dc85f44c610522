/** The URL of a skill's page. It holds the open tab, so that a reload and the back button keep it. */
export function skillUrl(id: string, part: { tab?: string; file?: string; edit?: string } = {}): string {
  const search = new URLSearchParams(part).toString();
  return `/skills/${id}${search && `?${search}`}`;
}

/** Where the unsaved text of a skill's file is kept. */
export function draftKey(id: string, path: string): string {
  return `edit:${id}:${path}`;
}
