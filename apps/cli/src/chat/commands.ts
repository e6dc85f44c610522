import { MetierError, type SkillSummary, sessionCommand } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { ago, oneLine, plain, plainData } from "../terminal/text.ts";
import type { Chat } from "./chat.ts";
import { control, runCommand, switchAuto } from "./control.ts";
import { note } from "./entries.ts";
import { listSkills, searchSkills } from "./skill-list.ts";
import type { Completion } from "./view.ts";

interface SlashCommand {
  usage?: string;
  description: string;
  /** Whether it runs at once, even during a turn. */
  atOnce?: boolean;
  /** The sdk runs those that have none. */
  run?(chat: Chat, argument: string): unknown;
}

const HELP_WIDTH = 52;

const COMMANDS = new Map<string, SlashCommand>(
  Object.entries({
    help: { description: "commands and keys", atOnce: true, run: help },
    skills: {
      usage: "[words]",
      description: "list the skills, or search them",
      run: (chat, query) => (query ? searchSkills(chat, query) : listSkills(chat)),
    },
    skill: {
      usage: "<id> [task]",
      description: "load a skill; so does /<id>",
      run: (chat, argument) => (argument ? chat.send(`/skill ${argument}`) : listSkills(chat)),
    },
    model: {
      usage: "[name]",
      description: "move to another model",
      run: (chat, name) => chat.changeModel(name),
    },
    auto: { usage: "[on|off]", description: "approve harmless calls unasked", atOnce: true, run: switchAuto },
    plan: { usage: "[task|go|off]", description: "only look and plan, until /plan go" },
    permissions: { usage: "[revoke <n>]", description: "what you approved in advance" },
    diff: { description: "this session's edits" },
    undo: { description: "take back the last turn's edits" },
    cost: { description: "the tokens used so far", atOnce: true, run: cost },
    compact: { description: "sum up the context to free it", run: (chat) => chat.compact() },
    output: { description: "all of the last tool's output", run: lastOutput },
    new: { description: "start a new session", run: (chat) => chat.switchTo() },
    clear: { description: "a new session, on a clear screen", run: clear },
    resume: { usage: "[id]", description: "go back to an earlier session", run: resume },
    exit: { description: "leave", run: (chat) => chat.view.leave() },
  } satisfies Record<string, SlashCommand>),
);

const KEYS = [
  ["@path", "attach a file or an image"],
  ["!command", "run it, and show the model"],
  ["Enter", "send, also while it works"],
  ["Ctrl+J", "new line (or Shift+Enter)"],
  ["Tab", "complete a /name or a path"],
  ["↑ ↓", "earlier messages"],
  ["Esc", "interrupt"],
  ["Ctrl+C", "clear; twice to leave"],
  ["Ctrl+D", "leave"],
];

/** One of the chat's own commands, ready to run. */
export type Action = ((chat: Chat) => unknown) & { command?: string; atOnce?: boolean };

/**
 * The chat's own command that a message names. Any other message is the session's, skills too.
 * Only a person runs `!command`: piped text may have any line in it.
 */
export function commandIn(message: string, { isTyped = false } = {}): Action | undefined {
  if (isTyped && /^!(?![[!])\s*\S/.test(message)) return (chat) => runCommand(chat, message.slice(1).trim());
  const { typed = "", argument = "" } = /^\/(?<typed>\S+)\s*(?<argument>.*)$/s.exec(message)?.groups ?? {};
  const name = typed.toLowerCase().replace(/^quit$/, "exit");
  const command = COMMANDS.get(name);
  if (!command) return undefined;
  const shared = sessionCommand(message);
  const run = (chat: Chat): unknown => {
    if (shared) return control(chat, shared);
    if (argument && !command.usage) throw new MetierError("bad-command", `/${typed} takes nothing after it.`);
    return command.run?.(chat, argument);
  };
  return Object.assign(run, { command: name, atOnce: (shared ?? command).atOnce });
}

/** The commands, and each skill that a person may load, both as `/<id>` and after `/skill`. */
export function completionsOf(skills: SkillSummary[]): Completion[] {
  const loadable = skills.filter(({ enabled, userInvocable }) => enabled && userInvocable);
  return [
    ...[...COMMANDS].map(([name, { description }]) => ({ text: `/${name}`, description })),
    ...loadable.flatMap(({ id, plugin, argumentHint = "", description }) => {
      const about = plain(oneLine(`${argumentHint} ${description.slice(0, 300)}`));
      const texts = [...(COMMANDS.has(id) ? [] : [`/${id}`]), `/skill ${id}`];
      const aliases = plugin && !id.includes(":") ? [`/${plugin.name}:${id}`] : [];
      return [
        ...texts.map((text) => ({ text: plain(text), description: about })),
        ...aliases.map((text) => ({ text: plain(text), description: about, isAlias: true })),
      ];
    }),
  ];
}

function help({ view }: Chat): void {
  const commands = [...COMMANDS].map(([name, { usage = "", description }]) => [
    `${color.cyan(`/${name}`)} ${usage}`,
    description,
  ]);
  const lines =
    process.stdout.columns < HELP_WIDTH ? commands.map((row) => row.join("\n  ")) : table(commands);
  for (const rows of [lines, table(KEYS)]) view.print({ kind: "list", text: rows.join("\n") });
}

function cost(chat: Chat): void {
  chat.view.print({ kind: "list", text: table(chat.usage).join("\n") });
  chat.view.print(note("As the server has counted since this session was opened. Metier knows no prices."));
}

function clear(chat: Chat): Promise<void> {
  chat.view.clear();
  return chat.switchTo();
}

function lastOutput({ view, transcript }: Chat): void {
  const result = transcript.findLast(({ role }) => role === "tool");
  view.print(result ? { kind: "plan", text: plain(result.content.trimEnd()) } : note("No tool has run yet."));
}

async function resume(chat: Chat, named: string): Promise<void> {
  const choices = plainData(await chat.runtime.sessions.list()).map(({ id, title, updatedAt }) => ({
    value: id,
    label: title,
    description: ago(updatedAt),
  }));
  if (!named && choices.length === 0) return chat.view.print(note("There are no sessions here yet."));
  const id = named || (await chat.view.choose("Which session?", choices));
  if (id) await chat.switchTo(id);
}
