import { Command, CommanderError } from "@commander-js/extra-typings";
import { describeError } from "@metier/sdk";
import manifest from "../package.json" with { type: "json" };
import { examplesText, WRONG_CALL } from "./command.ts";
import { printError, printJson } from "./terminal/output.ts";

type Load = () => Promise<{ register(program: Command): void }>;

const COMMANDS: Record<string, Load> = {
  chat: () => import("./commands/chat.ts"),
  run: () => import("./commands/run.ts"),
  sessions: () => import("./commands/sessions.ts"),
  skill: () => import("./commands/skill.ts"),
  learn: () => import("./commands/learn.ts"),
  memory: () => import("./commands/memory.ts"),
  mcp: () => import("./commands/mcp.ts"),
  config: () => import("./commands/config.ts"),
  trust: () => import("./commands/trust.ts"),
  doctor: () => import("./commands/doctor.ts"),
};

/** Runs one command line, and sets the exit code: 0 for success, 1 for a failure or a refusal, 2 for a wrong call. */
export async function main(args: string[]): Promise<void> {
  const program = new Command("metier")
    .description("An agent whose skills earn their place. With no command, it opens a chat.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText(
      "after",
      examplesText(["metier", 'metier run "sum up the latest commits"', "metier skill list"]),
    );
  try {
    const [first = ""] = args;
    const named = Object.entries(COMMANDS).filter(([name]) => name === first);
    for (const [, load] of named.length > 0 ? named : Object.entries(COMMANDS))
      (await load()).register(program);
    const isChat = args.length === 0 || /^-(?!h$|V$|-help$|-version$)/.test(first);
    await program.parseAsync(isChat ? ["chat", ...args] : args, { from: "user" });
  } catch (error) {
    fail(error, args);
  }
}

function fail(thrown: unknown, args: string[]): void {
  const fromParser = thrown instanceof CommanderError;
  if (fromParser && thrown.exitCode === 0) return;
  const error = fromParser
    ? { code: WRONG_CALL, message: thrown.message.replace(/^error: /, "") }
    : describeError(thrown);
  process.exitCode = error.code === WRONG_CALL ? 2 : 1;
  if (fromParser && thrown.code === "commander.help") return;
  if (args.includes("--json") && args[0] === "run")
    printJson({ type: "end", reason: "error", answer: "", error }, 0);
  else if (args.includes("--json")) printJson({ error });
  printError(error.message);
  if (process.env.METIER_DEBUG) console.error(thrown);
}
