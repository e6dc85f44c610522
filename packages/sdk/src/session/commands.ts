import { type Message, MetierError, type Preview } from "@metier/core";
import type { Session } from "./session.ts";

const NOT_COVERED = "What commands did is not covered.";
const SKILLS_NOT_COVERED =
  "Nor are changes to skills: see `metier skill diff <id>` and `metier skill revert <id>`.";
const SKILL_WRITERS = ["write_skill", "edit_skill", "install_skill"];

/** What a host shows of a command, and then the message to send, if it has one. */
type Outcome = Preview & { send?: string };

/** A command that a person has typed to control a session. */
export interface SessionCommand {
  /** Whether it can run during a turn. */
  atOnce: boolean;
  run(session: Session): Promise<Outcome>;
}

/** `/plan`, `/undo`, `/diff` or `/permissions`, if a message is one of them. They mean the same in every host. */
export function sessionCommand(message: string): SessionCommand | undefined {
  const { name = "", argument = "" } =
    /^\/(?<name>\S+)\s*(?<argument>.*)$/s.exec(message.trim())?.groups ?? {};
  const bare = (run: SessionCommand["run"]): SessionCommand["run"] =>
    argument ? () => Promise.reject(wrong(`/${name} takes nothing after it.`)) : run;
  switch (name.toLowerCase()) {
    case "plan":
      return { atOnce: /^(?:on|off)?$/i.test(argument), run: async (session) => plan(session, argument) };
    case "undo":
      return { atOnce: false, run: bare(undo) };
    case "diff":
      return { atOnce: true, run: bare(diff) };
    case "permissions":
      return {
        atOnce: true,
        run: async (session) => (argument ? revoke(session, argument) : listGrants(session)),
      };
    default:
      return undefined;
  }
}

function plan(session: Session, argument: string): Outcome {
  const word = argument.toLowerCase();
  if (word === "go" && !session.planning) throw wrong("Plan mode is not on.");
  session.planning = word ? word !== "off" && word !== "go" : !session.planning;
  const summary = `Plan mode is ${session.planning ? "on: the agent may look, but change nothing" : "off"}.`;
  if (/^(?:on|off)?$/.test(word)) return { summary };
  return { summary, send: word === "go" ? "Go ahead with the plan." : argument };
}

async function undo(session: Session): Promise<Outcome> {
  const { restored, skipped } = await session.undo();
  const nothing = skipped.length > 0 ? "Nothing was restored." : "There are no edits to undo.";
  return {
    summary: `${restored.length > 0 ? `Restored ${restored.join(", ")}.` : nothing} ${notCovered(session)}`,
    blocks: skipped.map(({ path, reason }) => ({
      kind: "warning",
      text: `Left as it is: ${path} ${reason}.`,
    })),
  };
}

async function diff(session: Session): Promise<Outcome> {
  const text = await session.diff();
  if (!text.trim()) return { summary: `This session's edits have changed no file. ${notCovered(session)}` };
  return { summary: `This session's edits. ${notCovered(session)}`, blocks: [{ kind: "diff", text }] };
}

function notCovered({ transcript }: Session): string {
  return changesSkills(transcript) ? `${NOT_COVERED} ${SKILLS_NOT_COVERED}` : NOT_COVERED;
}

function changesSkills(transcript: readonly Message[]): boolean {
  return transcript.some((message) =>
    message.role === "assistant"
      ? message.toolCalls.some(({ subagent = [] }) => changesSkills(subagent))
      : message.role === "tool" && !message.isError && SKILL_WRITERS.includes(message.name),
  );
}

function listGrants({ grants }: Session): Outcome {
  if (grants.length === 0) return { summary: "Nothing is approved in advance here, but by the settings." };
  return {
    summary: "Approved in advance, beside the settings. To withdraw one: /permissions revoke <number>",
    blocks: [{ kind: "text", text: grants.map((grant, index) => `${index + 1}  ${grant}`).join("\n") }],
  };
}

async function revoke(session: Session, argument: string): Promise<Outcome> {
  const named = /^revoke\s+(.+)$/is.exec(argument)?.[1] ?? "";
  const chosen = session.grants.filter((grant, index) => ["all", grant, String(index + 1)].includes(named));
  if (chosen.length === 0)
    throw wrong("Say /permissions revoke, and a number that /permissions lists, or all.");
  for (const grant of chosen) await session.revoke(grant);
  return { summary: `Withdrew ${chosen.join(", ")}.` };
}

function wrong(message: string): MetierError {
  return new MetierError("bad-command", message);
}
