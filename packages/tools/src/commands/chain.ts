import { posix } from "node:path";
import { type Command, parse, type Redirection, type SyntaxNode } from "unbash";
import { type Word, wordOf } from "./words.ts";

const INTERPRETER = /^(?:(?:ba|da|z|k|a|fi)?sh|python[\d.]*|node|bun|deno|ruby|perl|php|psql|mysql)$/;

/** One simple command of a pipe or chain. */
export interface Part {
  /** As typed, but for a redirection of its errors. */
  command: string;
  /** With any assignments that come first. */
  words: Word[];
}

/** The simple commands of a line that only joins them with `|`, `&&`, `||` and `;`. Nothing for any other line. */
export function partsOf(line: string): Part[] | undefined {
  const script = parse(line);
  const commands = script.commands.flatMap(flatten).map((node) => node && partOf(node));
  const parts = commands.filter((part) => part !== undefined);
  return !script.errors?.length && parts.length > 0 && parts.length === commands.length ? parts : undefined;
}

/** Whether a part takes its program or its arguments from its input, so that a grant of it alone would cover any. */
export function runsInput({ words }: Part): boolean {
  const args = words.map(({ value }) => value);
  return args.some((arg, index) => {
    const [program, rest] = [posix.basename(arg), args.slice(index + 1)];
    const hasNoScript = rest.every((word) => word.startsWith("-")) || rest[0] === "-" || rest[0] === "-s";
    return program === "xargs" || (INTERPRETER.test(program) && hasNoScript);
  });
}

function flatten(node: SyntaxNode): (Command | undefined)[] {
  switch (node.type) {
    case "Command":
      return [node];
    case "Statement":
      return node.background ? [undefined] : flatten(node.command);
    case "Pipeline":
      return node.prefixes.length > 0 ? [undefined] : node.commands.flatMap(flatten);
    case "AndOr":
      return node.commands.flatMap(flatten);
    default:
      return [undefined];
  }
}

function partOf({ prefix, name, args, redirects }: Command): Part | undefined {
  if (!name || !redirects.every(onlyMovesErrors)) return undefined;
  const typed = [...prefix.filter((item) => item.type === "Assignment"), name, ...args];
  const words = typed.map(wordOf);
  if (words.some(({ kind }) => kind === "computed")) return undefined;
  return { command: typed.map(({ text }) => text).join(" "), words };
}

// `2>&1` and `2>/dev/null` touch no file.
function onlyMovesErrors(redirection: Redirection): boolean {
  if (redirection.type !== "Redirect") return false;
  const { descriptor, operator, target } = redirection;
  const isErrors = descriptor?.type === "FileDescriptor" && descriptor.value === 2;
  return isErrors && [">&1", ">/dev/null"].includes(operator + target?.text);
}
