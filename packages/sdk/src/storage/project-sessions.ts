import type { SessionStore, SessionSummary } from "@metier/core";
import { type Folders, folderIdOf, isSameFolder, originOf } from "@metier/library";

type SessionHeader = Omit<SessionSummary, "updatedAt">;

/**
 * Notes which folder each session ran in, and reads `project` as it stands today: it is this project's root for this
 * project's sessions, wherever it was then, and for no others.
 */
export function projectSessions(store: SessionStore, folders: Folders): SessionStore {
  const { projectRoot } = folders;
  const identify = () => ({ folder: folderIdOf(folders), origin: originOf(projectRoot) });

  /** `all` is for the sessions of version 0.1, which go with the first one at their path that names its folder. */
  function projectResolver(
    all: readonly SessionHeader[],
  ): <Header extends SessionHeader>(header: Header) => Header {
    const here = identify();
    const latestFirst = all
      .filter(({ checkout }) => checkout)
      .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    const firstAt = new Map(latestFirst.map(({ project, checkout }) => [project, checkout]));
    return (header) => {
      const { folder, origin } = header.checkout ?? firstAt.get(header.project) ?? {};
      const isHere = header.project === projectRoot;
      const isClonedAgain = isHere && here.origin !== null && origin === here.origin;
      const isOwn = isClonedAgain || (isSameFolder(folder, here.folder) ?? isHere);
      const project = isOwn
        ? projectRoot
        : isHere
          ? `${projectRoot} (an earlier project there)`
          : header.project;
      return { ...header, project, checkout: undefined };
    };
  }

  return {
    ...store,
    append(id, entry) {
      const isOwnHeader = entry.type === "session" && entry.project === projectRoot;
      return store.append(id, isOwnHeader ? { ...entry, checkout: identify() } : entry);
    },
    async read(id) {
      const [header, ...rest] = await store.read(id);
      if (header?.type !== "session") return header ? [header, ...rest] : [];
      return [projectResolver(header.checkout ? [] : await store.list())(header), ...rest];
    },
    async list() {
      const all = await store.list();
      return all.map(projectResolver(all));
    },
  };
}
