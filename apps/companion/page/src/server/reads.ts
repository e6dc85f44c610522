import { type UseQueryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Topic } from "../../../src/feed.ts";
import type { Choice } from "../navigation/skill-url.ts";
import { answerTo, api, type Reply } from "./client.ts";

const LIBRARY: Topic[] = ["skills", "history", "settings"];

/** What a hook of this file reads. */
export type Read<Hook extends (...input: never[]) => UseQueryResult> = NonNullable<ReturnType<Hook>["data"]>;

/** Whether the server has refused a read. A query that never had data forgets its error while it is read again. */
export function isRefused(query: UseQueryResult): boolean {
  return query.error ? !query.error.cause : query.isPending && query.isFetched;
}

// Each hook names the topics that outdate it. Its type is the route's own.
export const useChats = () => useRead(["chats"], ["sessions"], () => api.chats.$get());
export const useWorkspace = () => useRead(["workspace"], ["settings"], () => api.settings.workspace.$get());
// Error messages read the settings too, so a failure that was tried again for each of them would never be drawn.
export const useSettings = () =>
  useRead(["settings"], ["settings"], () => api.settings.$get(), { retryOnMount: false });
export const useMemory = () => useRead(["memory"], ["memory", "settings", "skills"], () => api.memory.$get());

// Comparing 10,000 skills with the last 10,000 costs more than drawing the few in view.
export const useLibrary = ({ enabled = true } = {}) =>
  useRead(["library"], LIBRARY, () => api.skills.$get(), { enabled, structuralSharing: false });
export const useLeftOut = () => useRead(["left-out"], LIBRARY, () => api.skills["left-out"].$get());
export const useFindings = (path: string) =>
  useRead(["findings", path], LIBRARY, () => api.skills.findings.$get({ query: { path } }), { gcTime: 0 });
export const useAudit = () =>
  useRead(["audit"], LIBRARY, () => api.skills.audit.$get(), { structuralSharing: false });
export const useInstalled = () => useRead(["installed"], LIBRARY, () => api.skills.installed.$get());
export const useSearch = (query: string, all: boolean) =>
  useRead(
    ["search", query, all],
    ["skills"],
    () => api.skills.search.$get({ query: { query, all: String(all) } }),
    {
      enabled: query !== "",
    },
  );

export const useSkill = (id: string) =>
  useSkillRead(["skill", id], () => api.skills.show.$get({ query: { id } }));
export const useFiles = (id: string, choice?: Choice) =>
  useSkillRead(["files", id, choice], () => api.skills.files.$get({ query: { id, ...choice } }));
export const useFile = (id: string, path: string, choice?: Choice) =>
  useSkillRead(["file", id, path, choice], () => api.skills.file.$get({ query: { id, path, ...choice } }));
export const useHistory = (id: string, choice?: Choice) =>
  useSkillRead(["history", id, choice], () => api.skills.history.$get({ query: { id, ...choice } }));
export const useDiff = (id: string, from?: number, to?: number, choice?: Choice) =>
  useSkillRead(["diff", id, from, to, choice], () =>
    api.skills.diff.$get({ query: { id, from: from?.toString(), to: to?.toString(), ...choice } }),
  );

export const useTrials = () => useRead(["trials"], LIBRARY, () => api.trials.$get());
export const useVerifications = () =>
  useRead(["verifications"], ["verifications", "skills", "history"], () => api.trials.verifications.$get());
export const useImprovements = () =>
  useRead(["improvements"], ["verifications", "skills"], () => api.trials.improvements.$get());
export const useAgents = () => useRead(["agents"], ["settings"], () => api.trials.agents.$get());
export const useCaseFile = (id: string) =>
  useSkillRead(["case-file", id], () => api.trials["case-file"].$get({ query: { id } }));
export const useCases = (id: string) =>
  useSkillRead(["cases", id], () => api.trials.cases.$get({ query: { id } }));
export const useVerdict = (id: string) =>
  useSkillRead(["verdict", id], () => api.trials.verdict.$get({ query: { id } }));
export const useRuns = (verdictId: string, caseId: string) =>
  useRead(["runs", verdictId, caseId], ["history"], () =>
    api.trials.runs.$get({ query: { verdictId, caseId } }),
  );

/** The server watches the files of only the skills that it was last asked about, so a copy is not kept for later. */
function useSkillRead<Body>(queryKey: unknown[], request: () => Reply<Body>): UseQueryResult<Body> {
  return useRead(queryKey, LIBRARY, request, { gcTime: 0 });
}

function useRead<Body>(
  queryKey: unknown[],
  topics: Topic[],
  request: () => Reply<Body>,
  options?: Pick<UseQueryOptions, "structuralSharing" | "gcTime"> & {
    enabled?: boolean;
    retryOnMount?: boolean;
  },
): UseQueryResult<Body> {
  return useQuery({ queryKey, meta: { topics }, queryFn: () => answerTo(request()), ...options });
}
