import { join } from "node:path";
import { claudeMessage, recordBlocks } from "../events/claude.ts";
import { fieldsOf } from "../files.ts";
import { claudeFolder } from "../user.ts";
import { type Line, type LogFormat, textsOf, uuidOf } from "./format.ts";

const LINE_TYPES = `user assistant system attachment summary progress queue-operation last-prompt custom-title ai-title
  tag agent-name agent-color agent-setting mode permission-mode pr-link worktree-state file-history-snapshot
  file-history-delta attribution-snapshot content-replacement call-started tools-used cost-state atis-latch api-request
  api-request-blob api-request-route api-request-shape`;
const COMMAND =
  /^\s*(?:<command-message>[^<]*<\/command-message>\s*)?<command-name>\/?([^<]+)<\/command-name>/;
// What Claude Code itself writes in the user's name.
const NOT_TYPED =
  /^\s*(?:<(?:local-command|command|bash|ide|task|system|teammate|user)[-_]|\[Request interrupted)/;

/** Claude Code's logs: `projects/<folder>/<session>.jsonl`, with sub-agents' in folders below. */
export const claudeLogs: LogFormat = {
  folders: (user) => [join(claudeFolder(user), "projects")],
  lineTypes: new Set(LINE_TYPES.split(/\s+/)),
  session: ({ cwd, isSidechain, uuid }) =>
    typeof cwd === "string" ? { cwd, isSubagent: isSidechain === true, root: uuidOf(uuid) } : undefined,
  loads(line) {
    const { content } = fieldsOf(line.message);
    const key = uuidOf(line.uuid);
    if (line.type === "user") return commandOf(line).map(({ name }) => ({ name, key, byUser: true }));
    if (line.type !== "assistant" || !Array.isArray(content)) return [];
    return content.map(fieldsOf).flatMap(({ type, name, input }) => {
      if (type !== "tool_use" || name !== "Skill") return [];
      const { skill, command } = fieldsOf(input);
      return textsOf(skill ?? command).map((text) => ({ name: text.replace(/^\//, ""), key }));
    });
  },
  record(line, recorder) {
    const { type, isMeta, isSidechain, isCompactSummary, isApiErrorMessage } = line;
    if ((type !== "user" && type !== "assistant") || isSidechain || isCompactSummary || isApiErrorMessage)
      return;
    const blocks = claudeMessage.safeParse(line.message).data?.content ?? [];
    if (isMeta) {
      for (const text of textsOf(blocks))
        if (text.startsWith("Base directory for this skill")) recorder.attach(text);
      return;
    }
    recordBlocks(blocks, recorder, type === "assistant");
    if (type === "assistant") return;
    const typed = textsOf(blocks).filter((text) => text && !NOT_TYPED.test(text));
    if (typed.length > 0) recorder.user(typed.join("\n\n"));
    for (const { name, request } of commandOf(line)) {
      recorder.user(`/${name} ${request}`.trim());
      recorder.load({ name });
    }
  },
};

/** The slash command that a user's line is, if it is one. A skill can be asked for in that way. */
function commandOf(line: Line): { name: string; request: string }[] {
  const [text = ""] = textsOf(fieldsOf(line.message).content);
  const name = COMMAND.exec(text)?.[1];
  return name ? [{ name, request: /<command-args>(.*)<\/command-args>/s.exec(text)?.[1] ?? "" }] : [];
}
