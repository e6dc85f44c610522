import type { Context } from "./context.ts";
import { learnInBackground } from "./memory/auto.ts";
import type { SessionContext } from "./session/context.ts";
import { denyRulesOf, permissionsOf } from "./session/deny-rules.ts";
import { createSessions, type Sessions } from "./session/sessions.ts";
import { editSkillTool } from "./skill-tools/edit-tool.ts";
import { installSkillTool } from "./skill-tools/install-tool.ts";
import { writeSkillTool } from "./skill-tools/write-tool.ts";

/** A runtime's sessions, which can change its library, use its servers, and are saved and learned from. */
export function runtimeSessions(context: Context): Sessions {
  return createSessions(sessionContext(context), context.storage.sessions);
}

function sessionContext(context: Context): SessionContext {
  const { config, env, host, library, lifetime, servers, storage, model, warn, countLoad } = context;
  const denyRules = () => denyRulesOf(context, context.settings.approval.deny);
  const mayChange = (paths: readonly string[]) => paths.every(permissionsOf(denyRules(), context).canWrite);
  return {
    ...library.folders,
    env,
    host,
    library,
    lifetime,
    servers,
    model,
    warn,
    countLoad,
    get settings() {
      return context.settings;
    },
    get trusted() {
      return context.trusted;
    },
    verdictOf: async (skill) =>
      (await import("@metier/verify")).verdictForAgent({ library, verdicts: storage.verdicts }, skill),
    skillTools: [writeSkillTool, editSkillTool, installSkillTool].map((tool) => tool(library, mayChange)),
    grants: context.home && {
      read: () => config.state.record.grants,
      add: (given) => config.remember(({ grants }) => ({ grants: [...new Set([...grants, ...given])] })),
      remove: (grant) =>
        config.remember(({ grants }) => ({ grants: grants.filter((each) => each !== grant) })),
    },
    reloadSettings() {
      try {
        config.reload();
      } catch {
        // A file that is being edited may be broken for a moment. The next request reports it if it still is.
      }
    },
    denyRules,
    packageCache: storage.packageCache,
    async onEnd(id) {
      if (context.settings.learning === "auto") await learnInBackground(context, id);
    },
  };
}
