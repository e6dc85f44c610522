import type { ApprovalAnswer, ApprovalRequest } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { renderPreview } from "../terminal/preview.ts";
import { oneLine, plain } from "../terminal/text.ts";
import type { Choice, View } from "./view.ts";

const QUESTION_ROWS = 12;

const ONCE: Choice<ApprovalAnswer> = { value: true, label: "Yes, once (y)", key: "yes" };
const REMEMBERED: Choice<ApprovalAnswer>[] = [
  { value: { allow: true, remember: "session" }, label: "Yes, for this session" },
  { value: { allow: true, remember: "project" }, label: "Yes, always in this project" },
];
const DENY: Choice<ApprovalAnswer> = { value: false, label: "No, and say why (n)", key: "no" };

/** Shows all that a call would do, and asks. Anything but a yes denies it. */
export async function askApproval(view: View, request: ApprovalRequest): Promise<ApprovalAnswer> {
  const { preview, grants, ruleVerdict, task } = request;
  const command = preview.blocks?.find(({ kind }) => kind === "command")?.text;
  const summary = (task ? `${task} › ` : "") + (command ? "Run a command" : preview.summary);
  const text = renderPreview({ ...preview, summary });
  view.print({ kind: "plan", mark: color.yellow("?"), text });

  const question = [
    ...(outgrowsWindow(text)
      ? [color.yellow(`${plain(oneLine(summary))}: scroll up to read all of it.`)]
      : []),
    ...(grants.length > 0
      ? [
          color.dim(
            `2 and 3 also allow ${plain(grants.map((grant) => reach(grant, grant.endsWith(`(${command?.trim()})`))).join(", and "))}`,
          ),
        ]
      : []),
    ruleVerdict === "HIGH_RISK" ? `${color.red("High risk.")} Allow it?` : "Allow it?",
  ].join("\n");
  const given = await view.choose(question, [ONCE, ...(grants.length > 0 ? REMEMBERED : []), DENY]);
  if (given !== false) return given ?? false;
  return { allow: false, reason: await view.ask("What should the model know? (Enter for nothing)") };
}

function outgrowsWindow(text: string): boolean {
  const { columns = Infinity, rows = Infinity } = process.stdout;
  const height = text.split("\n").reduce((sum, line) => sum + 1 + Math.floor(line.length / columns), 0);
  return height > rows - QUESTION_ROWS;
}

function reach(grant: string, isWhole: boolean): string {
  const { command } = /^[^(]+\((?<command>.*)\)$/s.exec(grant)?.groups ?? {};
  if (command === undefined) return `any use of ${grant}`;
  if (grant.startsWith("web_fetch(")) return `any page of ${command}`;
  return command.endsWith(":*")
    ? `any one command that starts with "${command.slice(0, -2)}"`
    : isWhole
      ? "this very command again"
      : `"${oneLine(command)}"`;
}
