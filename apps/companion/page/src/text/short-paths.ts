/**
 * Shortens the paths in a text: relative to the workspace if they are in one of its dot folders, else to the home
 * folder.
 */
export function withShortPaths(
  text: string,
  { projectRoot, home }: { projectRoot: string; home: string },
): string {
  const shorten = (whole: string, folder: string, short: string): string =>
    whole.replaceAll(folder, (found, at: number) => (startsPath(whole, at) ? short : found));
  return shorten(shorten(text, `${projectRoot}/.`, "."), `${home}/`, "~/");
}

function startsPath(text: string, at: number): boolean {
  return at === 0 || /[\s("'`]/.test(text.charAt(at - 1));
}
