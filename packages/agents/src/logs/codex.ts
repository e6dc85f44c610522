import { join } from "node:path";
import { loadsOfCommand, type SkillLoad } from "../events/skill-reads.ts";
import { fieldsOf, parseJson } from "../files.ts";
import { codexFolder } from "../user.ts";
import { type Line, type LogFormat, textsOf, uuidOf } from "./format.ts";

const LINE_TYPES =
  "session_meta response_item event_msg turn_context compacted world_state token_usage_record";
const CALLS: unknown[] = ["function_call", "custom_tool_call", "local_shell_call"];
const SHELL_TOOL = /^(?:exec|exec_command|shell|shell_command|container\.exec)$/;
const ATTACHED_SKILL = /^<skill>\s*<name>(.*)<\/name>\s*<path>(.*)<\/path>/;
// What Codex itself writes in the user's name.
const NOT_TYPED = /^\s*(?:<[a-z_]+[ >]|# AGENTS\.md instructions)/;
const FAILED = /^(?:Process exited with code|Exit code:) [1-9]/m;

/** Codex's logs: `sessions/<year>/<month>/<day>/rollout-*.jsonl`, and those that the user has archived. */
export const codexLogs: LogFormat = {
  folders: (user) => ["sessions", "archived_sessions"].map((name) => join(codexFolder(user), name)),
  lineTypes: new Set(LINE_TYPES.split(" ")),
  session({ payload }) {
    const { cwd, source, id, forked_from_id: parent } = fieldsOf(payload);
    const root = uuidOf(parent ?? id);
    return typeof cwd === "string" ? { cwd, isSubagent: "subagent" in fieldsOf(source), root } : undefined;
  },
  loads(line) {
    if (line.type !== "response_item") return [];
    const item = fieldsOf(line.payload);
    const turn = uuidOf(fieldsOf(item.internal_chat_message_metadata_passthrough).turn_id);
    return loadsOf(item).map((load) => ({
      ...load,
      key: turn ? `${turn} ${item.call_id ?? ""}` : undefined,
    }));
  },
  record(line, recorder) {
    if (line.type !== "response_item") return;
    const item = fieldsOf(line.payload);
    const id = String(item.call_id);
    if (CALLS.includes(item.type)) {
      const name = textsOf([{ text: item.namespace }, { text: item.name ?? "shell" }]).join("__");
      recorder.call(id, name, inputOf(item), loadsOf(item));
    } else if ("output" in item) {
      const output = textsOf(item.output).join("\n");
      recorder.result(id, output, FAILED.test(output));
    } else if (item.role === "assistant") recorder.say(textsOf(item.content).join("\n\n"));
    else if (item.role === "user") {
      const typed = textsOf(item.content).filter((text) => !NOT_TYPED.test(text));
      if (typed.length > 0) recorder.user(typed.join("\n\n"));
      for (const text of textsOf(item.content)) if (ATTACHED_SKILL.test(text)) recorder.attach(text);
      for (const load of loadsOf(item)) recorder.load(load);
    }
  },
};

function loadsOf(item: Line): SkillLoad[] {
  if (item.role === "user")
    return textsOf(item.content).flatMap((text) => {
      const [, name, path] = ATTACHED_SKILL.exec(text) ?? [];
      return name ? [{ name, path, byUser: true }] : [];
    });
  if (!CALLS.includes(item.type) || !SHELL_TOOL.test(String(item.name ?? "shell"))) return [];
  if (typeof item.arguments === "string" && !item.arguments.includes("SKILL.md")) return [];
  const input = inputOf(item);
  const { cmd, command = cmd ?? input, workdir } = fieldsOf(input);
  return loadsOfCommand([command].flat().join(" "), textsOf(workdir)[0]);
}

/** A call's arguments, or its script. */
function inputOf({ arguments: given, input, action }: Line): unknown {
  return typeof given === "string" ? parseJson(given) : (input ?? action);
}
