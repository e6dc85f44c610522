import { posix } from "node:path";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { type Word, wordOf } from "./words.ts";

const names = (list: string) => new Set(list.split(" "));
const SHELLS = names("bash sh dash zsh ksh ash fish");
const WRAPPERS = names(
  "builtin busybox bunx caffeinate command doas env exec flock ionice nice nohup npx script setsid stdbuf strace su sudo taskset time timeout unshare uvx watch xargs xvfb-run",
);
// These make one name run another program.
const RENAMERS = names("alias enable hash");
// Bash runs what is substituted in a prompt, or in an array's index that arithmetic meets, however it was quoted.
const LATE_SUBSTITUTION = /\[\\?(?:\$\(|`)|@P\}|\b(?:PS4|BASH_ENV|BASH_CMDS|BASH_ALIASES)\b/;
const MAX_STEPS = 2_000;
const MAX_WORDS = 200_000;
const UNKNOWN: Word = { value: "", kind: "computed" };

/** All that a line may run, for deny rules. It errs towards too much. */
export interface NestedCommands {
  /** Each command as unquoted words, also without its wrappers, its program's folder and its leading options. */
  commands: string[];
  /** The starts of commands whose further words are computed. */
  openEnded: string[];
  /** Some program's name is computed, or the line could not be read. */
  opaque: boolean;
  /** It starts something with `&`. */
  forks: boolean;
}

/** Finds the commands in a line: in substitutions, loops and functions, behind `env` or `xargs`, and in `bash -c`. */
export function nestedCommands(line: string): NestedCommands {
  const finder = new Finder();
  finder.script({ value: line, kind: "literal" });
  const { commands, openEnded, opaque, forks } = finder;
  return { commands: [...commands], openEnded: [...openEnded], opaque, forks };
}

class Finder {
  readonly commands = new Set<string>();
  readonly openEnded = new Set<string>();
  opaque = false;
  forks = false;
  #steps = 0;
  #words = 0;

  script({ value, kind }: Word): void {
    this.opaque ||= kind !== "literal" || LATE_SUBSTITUTION.test(value);
    if (kind === "literal" && this.#mayGoOn([])) this.#visit(parse(value));
  }

  #visit(node: SyntaxNode): void {
    if (node.type === "Script" && node.errors?.length) this.opaque = true;
    if (node.type === "Statement" && node.background) this.forks = true;
    if (node.type === "Command" && node.name) this.#command([node.name, ...node.args].map(wordOf));
    forEachChild(node, (child) => this.#visit(child));
  }

  #command(words: Word[]): void {
    const [name, ...args] = words;
    if (!name || !this.#mayGoOn(words)) return;
    const program = posix.basename(name.value).toLowerCase();
    this.opaque ||= name.kind !== "literal" || RENAMERS.has(program);
    for (const spelling of new Set([name.value, posix.basename(name.value), program]))
      for (const start of new Set([0, ...operandStarts(args)])) this.#add(spelling, args.slice(start));

    if (program === "eval" || program === "watch") this.script(joined(args));
    if (program === "trap") for (const start of operandStarts(args)) this.script(args[start] ?? UNKNOWN);
    if (SHELLS.has(program) || program === "source" || program === ".") this.#shell(args);
    if (program === "find")
      for (const [index, { value }] of args.entries())
        if (/^-(?:exec|ok)(?:dir)?$/.test(value))
          this.#command(filledIn(upToEnd(args.slice(index + 1)), "{}"));
    if (WRAPPERS.has(program)) this.#wrapper(program, args);
  }

  #add(program: string, args: Word[]): void {
    if (!this.#mayGoOn(args)) return;
    const text = (words: Word[]) => [program, ...words.map(({ value }) => value)].join(" ").trimEnd();
    this.commands.add(text(args));
    const computed = args.findIndex(({ kind }) => kind !== "literal");
    if (computed >= 0) this.openEnded.add(text(args.slice(0, computed)));
  }

  #shell(args: Word[]): void {
    if (args[0]?.value === "--version") return;
    const operands = operandStarts(args).flatMap((start) => args[start] ?? []);
    const has = (flag: string) =>
      args.some(({ value }) => /^-[a-zA-Z]+$/.test(value) && value.includes(flag));
    if (has("c")) for (const operand of operands) this.script(operand);
    // A script's file is no more read than a Makefile is. One that comes through a pipe has no file to review.
    else
      this.opaque ||=
        has("s") ||
        !operands.some(({ value }) => /[./]/.test(value)) ||
        operands.some(({ value, kind }) => kind !== "literal" || /\/(?:stdin|fd\/)/.test(value));
  }

  #wrapper(program: string, given: Word[]): void {
    if (program === "command" && /^-[vV]$/.test(given[0]?.value ?? "")) return;
    if (program === "env") this.opaque ||= given.some(({ value }) => /^(?:-\w*S|--s)/.test(value));
    const args = program === "xargs" ? [...filledIn(given, placeholderOf(given)), UNKNOWN] : given;
    const skipped = ["flock", "su"].includes(program) ? 1 : 0;
    for (const start of operandStarts(args, skipped)) {
      const first = args[start];
      // Without a program of its own, `xargs` only echoes.
      if (program === "xargs" && start === given.length) continue;
      // As in `su -c 'rm a'`.
      if (first?.kind === "literal" && /[\s;&|]/.test(first.value)) this.script(first);
      this.#command(args.slice(start));
    }
  }

  #mayGoOn(words: Word[]): boolean {
    this.#words += words.length;
    const isWithinBounds = ++this.#steps <= MAX_STEPS && this.#words <= MAX_WORDS;
    this.opaque ||= !isWithinBounds;
    return isWithinBounds;
  }
}

/** Where the first operand may be. Which options take a value is not known, so a word after an option may be either. */
function operandStarts(args: Word[], skipped = 0): number[] {
  const starts: number[] = [];
  let [afterOption, toSkip] = [false, skipped];
  for (const [index, { value, kind }] of args.entries()) {
    const isOption = /^[-+]/.test(value);
    const isOperand = kind !== "literal" || !(isOption || /^(?:[\d.]+[smhd]?$|\w+=)/.test(value));
    if (isOperand || (!isOption && /[\s;&|]/.test(value))) starts.push(index);
    if (isOperand && !afterOption && toSkip-- === 0) break;
    afterOption = isOption && value !== "--";
  }
  return starts;
}

function joined(words: Word[]): Word {
  const isLiteral = words.every(({ kind }) => kind === "literal");
  const values = words.map(({ value }) => value).filter((value, index) => index > 0 || value !== "--");
  return { value: values.join(" "), kind: isLiteral ? "literal" : "computed" };
}

function upToEnd(words: Word[]): Word[] {
  const end = words.findIndex(({ value }) => value === ";" || value === "+");
  return end < 0 ? words : words.slice(0, end);
}

function placeholderOf(args: Word[]): string {
  const typed = args.map(({ value }) => value).join(" ");
  return /(?:^| )(?:-[0rtx]*[IJ] ?|-i|--replace=)(\S+)/.exec(typed)?.[1] ?? "{}";
}

/** The words, of which those that `find` or `xargs` fills in are computed. */
function filledIn(words: Word[], placeholder: string): Word[] {
  const isFilled = ({ value }: Word, index: number) =>
    value.includes(placeholder) &&
    !value.startsWith("-") &&
    !/^-[0rtx]*[IJ]$/.test(words[index - 1]?.value ?? "");
  return words.map((word, index) => (isFilled(word, index) ? { ...word, kind: "computed" } : word));
}
