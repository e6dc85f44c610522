import type { Context } from "./context.ts";
import { learnInBackground } from "./memory/auto.ts";
import type { SessionContext } from "./session/context.ts";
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
    skillTools: [writeSkillTool(library), editSkillTool(library), installSkillTool(library)],
    grants: context.home && {
      read: () => config.state.record.grants,
      add: (given) => config.remember(({ grants }) => ({ grants: [...new Set([...grants, ...given])] })),
    },
    packageCache: storage.packageCache,
    async onEnd(id) {
      if (context.settings.learning === "auto") await learnInBackground(context, id);
    },
  };
}
