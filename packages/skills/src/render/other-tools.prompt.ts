/** What Claude Code, Codex, Copilot and Gemini CLI call a tool, and what takes its place. */
interface OtherTool {
  names: string[];
  tool?: string;
  /** How to use `tool`, where its name does not say it all. */
  advice?: string;
  /** What to do without `tool`. */
  otherwise?: string;
}

export const OTHER_TOOLS: readonly OtherTool[] = [
  { names: ["Read", "view_image"], tool: "read_file" },
  { names: ["Write"], tool: "write_file" },
  {
    names: ["Edit", "MultiEdit", "NotebookEdit", "apply_patch", "editFiles", "replace_string_in_file"],
    tool: "edit_file",
  },
  { names: ["Grep", "grep_search"], tool: "grep" },
  { names: ["Glob", "LS", "file_search"], tool: "glob" },
  { names: ["Bash", "runInTerminal", "run_in_terminal", "run_shell_command", "exec_command"], tool: "bash" },
  {
    names: ["run_in_background", "BashOutput", "KillShell"],
    tool: "bash",
    advice: "use bash with background: true",
  },
  { names: ["Skill"], tool: "skill" },
  { names: ["WebFetch", "fetch_webpage"], tool: "web_fetch" },
  {
    names: ["Task", "Agent", "subagent_type", "spawn_agent", "runSubagent"],
    tool: "task",
    advice: "use task, and describe the sub-agent's role in its prompt",
    otherwise: "do that work yourself",
  },
  {
    names: ["AskUserQuestion", "request_user_input", "askQuestions"],
    tool: "ask_user",
    otherwise: "ask in your reply",
  },
  {
    names: ["TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "update_plan", "manage_todo_list"],
    otherwise: "keep the checklist in your replies",
  },
  {
    names: ["EnterPlanMode", "ExitPlanMode"],
    otherwise: "give the plan in your reply, and change nothing until the user agrees",
  },
  {
    names: ["WebSearch", "google_web_search"],
    otherwise:
      "use a tool that searches the web if you have one; if not, tell the user, and invent no results",
  },
];

export const NO_SUCH_TOOL = "there is no such tool; tell the user if the task needs it";

export const otherToolsNote = (lines: string[]): string =>
  ["This skill names another agent's tools. Here:", ...lines].join("\n");

export const COMMANDS_NOTE = "Its !`command` lines were not run. Run one yourself if you need its output.";
