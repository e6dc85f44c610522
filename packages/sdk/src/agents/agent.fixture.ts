import { chmodSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";

// It loads `notes` if its workspace has it, and says what that tells it to. With no tools it drafts and grades.
const SCRIPT = String.raw`#!/bin/sh
[ "$1" = --version ] && exec echo 9.8.7
prompt=$(cat)
end() { printf '{"type":"result","subtype":"success","is_error":%s,"result":"%s","total_cost_usd":0.5,"modelUsage":{"m":{"inputTokens":90,"outputTokens":10}}}\n' "$1" "$2"; exit; }
case "$*" in *--model=limited*) end true "You have hit your session limit" ;; esac
case "$* $prompt" in
  *--system-prompt-file*'"skill"'*) end false '{\"evals\":[{\"prompt\":\"Drafted by the agent\",\"checks\":[{\"contains\":\"GOOD\"}]}]}' ;;
  *--model=deaf*) end false "No idea." ;;
esac
file=.claude/skills/notes/SKILL.md
[ -e $file ] || end false "No idea."
echo '{"type":"assistant","message":{"id":"1","content":[{"type":"tool_use","id":"t","name":"Skill","input":{"skill":"notes"}}]}}'
echo '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"Launching skill"}]}}'
end false "$(tail -n 1 $file)"
`;

/** Variables under which `claude` is a shell script that speaks Claude Code's events. Each run costs 100 tokens. */
export function scriptedClaude() {
  const bin = scratchFolder({ claude: SCRIPT });
  chmodSync(join(bin, "claude"), 0o755);
  return { PATH: `${bin}:/usr/bin:/bin` };
}
