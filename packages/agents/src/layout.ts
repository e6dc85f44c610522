// Where other agents keep things. Every start of a host imports this, so it must stay small.
export {
  CODEX_OVERRIDE,
  folderInstructions,
  type InstructionFile,
  importsIn,
  userInstructions,
} from "./layout/instructions.ts";
export type { Place } from "./layout/place.ts";
export { claudeDenyRules, disabledMcpServers } from "./layout/settings.ts";
export { type OtherSkillFolder, otherSkillFolders } from "./layout/skills.ts";
export { unreadFiles } from "./layout/unread.ts";
