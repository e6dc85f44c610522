import { join } from "node:path";
import { gitFiles } from "../workspace/git.ts";
import { entriesOf, isWithin, realPath, selfAndAncestors } from "../workspace/paths.ts";
import { AGENT_FOLDERS, type Workspace } from "../workspace/workspace.ts";

const MAX_FOLDERS = 2_000;
const MAX_REPOSITORIES = 32;
// These matter when the home folder is the workspace, or was made writable.
const HOME_FILES = [
  ".gitconfig",
  ".config/git/config",
  ".profile",
  ".bashrc",
  ".bash_profile",
  ".zshrc",
  ".zshenv",
  ".zprofile",
];

/**
 * The paths that no command may change or create. `files` are those where a placeholder folder would break something.
 */
export async function guardedPaths({
  root: given,
  cwd,
  home,
}: Workspace): Promise<{ paths: string[]; files: Set<string>; shared: string[] }> {
  const root = realPath(given);
  const starts = [
    root,
    ...selfAndAncestors(realPath(cwd)).filter((folder) => isWithin(folder, root)),
    ...(home ? [home] : []),
  ];
  const nested = nestedIn(root);
  const repositories = await Promise.all(
    [root, ...nested.repositories.slice(0, MAX_REPOSITORIES)].map((folder) => gitFiles(folder, root, home)),
  );
  const homeFiles = home ? HOME_FILES.map((name) => join(home, name)) : [];
  const agentFolders = [
    ...starts.flatMap((folder) => AGENT_FOLDERS.map((name) => join(folder, name))),
    ...nested.agentFolders,
  ];
  return {
    paths: [
      ...agentFolders.flatMap((folder) => [folder, ...linksIn(folder), ...linksIn(join(folder, "skills"))]),
      ...repositories.flatMap(({ guarded }) => guarded),
      ...homeFiles,
    ],
    files: new Set([...repositories.flatMap(({ files }) => files), ...homeFiles]),
    shared: repositories[0]?.shared ? [repositories[0].shared] : [],
  };
}

function linksIn(folder: string): string[] {
  return entriesOf(folder)
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join(folder, name));
}

// Breadth first and bounded: it runs before every command, in trees of any size.
function nestedIn(root: string): { agentFolders: string[]; repositories: string[] } {
  const agentFolders: string[] = [];
  const repositories: string[] = [];
  const queue = [root];
  for (const folder of queue) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (AGENT_FOLDERS.includes(entry.name)) agentFolders.push(path);
      else if (entry.name === ".git") repositories.push(folder);
      else if (entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name) && queue.length < MAX_FOLDERS)
        queue.push(path);
    }
  }
  return { agentFolders, repositories: repositories.filter((folder) => folder !== root) };
}
