import { type Command, InvalidArgumentError } from "@commander-js/extra-typings";
import { createRuntime, describeError, MetierError, type Runtime, type RuntimeOptions } from "@metier/sdk";
import { printWarning } from "./terminal/output.ts";

export const WRONG_CALL = "wrong-call";

/** Options that several commands share. */
export const YES = ["-y, --yes", "do not ask"] as const;
export const ACCEPT = [
  "--accept <digest>",
  "accept the gate's block on exactly this content",
  repeated,
] as const;
export const MODEL = ["-m, --model <name>", "provider:model, or a bare name for openai"] as const;

/** The flags that every command which reads the library has. */
export type LibraryFlags = {
  json?: true;
  skillsDir?: string[];
};

/** Adds a command with `--json`, and examples in its help. */
export function command(
  parent: Command,
  name: string,
  description: string,
  ...examples: string[]
): Command<[], { json?: true }> {
  return parent
    .command(name)
    .description(description)
    .option("--json", "print JSON")
    .addHelpText("after", examplesText(examples));
}

/** Adds a command that reads the library. */
export function libraryCommand(...args: Parameters<typeof command>): Command<[], LibraryFlags> {
  return command(...args).option(
    "--skills-dir <folder>",
    "also read the skills in this folder (repeatable)",
    repeated,
  );
}

export function examplesText(examples: string[]): string {
  return `\nExample${examples.length > 1 ? "s" : ""}:\n${examples.map((example) => `  ${example}`).join("\n")}`;
}

/** Gives `work` a runtime for the working folder, and closes it afterwards. */
export async function withRuntime(
  flags: LibraryFlags & { model?: string },
  work: (runtime: Runtime) => Promise<void>,
  options: RuntimeOptions = {},
): Promise<void> {
  const runtime = await createRuntime({
    skillsDirs: flags.skillsDir,
    model: flags.model,
    onWarning: printWarning,
    ...options,
  });
  try {
    await work(runtime);
  } finally {
    await runtime.close();
  }
}

/** Parses a flag that may be given many times. */
export function repeated(value: string, earlier: string[] | undefined): string[] {
  return [...(earlier ?? []), value];
}

/** Parses a flag that counts something. */
export function wholeNumber(value: string): number {
  if (/^[1-9]\d{0,14}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It must be a whole number, at least 1.");
}

/** An error that exits with 2. */
export function wrongCall(message: string): MetierError {
  return new MetierError(WRONG_CALL, message);
}

/** Rethrows `error`, as a usage error (exit 2) if the sdk refused a flag's value. */
export function blameFlags(error: unknown): never {
  const { code, message } = describeError(error);
  throw code === "bad-option" || code === "bad-grant" ? wrongCall(message) : error;
}

/** Aborts on Ctrl-C or a request to stop, so that work can end cleanly. A second signal ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => controller.abort());
  return controller.signal;
}
