import type { Word } from "./words.ts";

// No option of these writes a file, runs a program or follows the links in a folder.
const PLAIN = new Set(
  "basename cat cd cmp column comm cut dirname echo false head md5sum nl pwd readlink realpath rev sha256sum shasum sleep stat tac tail tr true uname wc which whoami".split(
    " ",
  ),
);

// The options that do. GNU programs take any unique start of a long option.
const BARRED = new Map([
  ["diff", /^-[a-zA-Z]*[rl]|^--(?:rec|pag)/],
  ["du", /^-[a-zA-Z]*L|^--de/],
  ["find", /^-(?:exec|ok|delete|fprint|fls|follow|files0|L$)/],
  ["grep", /^-[a-zA-Z\d]*[RS]|^--der/],
  ["jq", /\b(?:import|include|env|ENV)\b/],
  ["ls", /^-[a-zA-Z\d]*L|^--de/],
  ["rg", /^-[a-zA-Z\d]*[Lz]|^--(?:pre|hostname-bin|follow|search-zip)/],
  ["sort", /^-[a-zA-Z]*[oT]|^--(?:o|co|t|fil)/],
  ["tree", /^-[a-zA-Z]*[olR]/],
]);
// A glob could become an option of the others, by a file that is named like one.
const TAKES_GLOBS = new Set([...PLAIN, "du", "grep", "jq", "ls"]);

const GIT_READERS = /^(?:status|diff|log|show|blame|shortlog|describe|ls-files|rev-parse)$/;
const GIT_LISTS =
  /^(?:branch(?: (?:-[arv]+|--(?:all|list|show-current)))*|remote(?: -v)?|stash list|tag(?: -l)?)$/;
// `HEAD:.env` names a file in a way that no rule for paths can see, and `--submodule` reads another repository.
const GIT_BARRED = /^--(?:ou|ext|help|sub)|^[^-].*:|^:/s;
// With no other option than these, git prints names, counts and messages, but no file's text.
const GIT_SUMMARIES = /^--(?:stat|shortstat|numstat|name-only|name-status)(?:=|$)/;
const GIT_WITHOUT_TEXT =
  /^(?:[^-]|--$|-n?\d*$|-[sb]+$|--(?:oneline|graph|all|decorate|format|pretty|since|until|author|grep|max-count|reverse|no-merges|follow|date|short|branch|porcelain|cached|staged)(?:=|$))/;

/** Whether a program, with these arguments, can only print. Which files it reads is not judged here. */
export function onlyPrints([name, ...words]: Word[]): boolean {
  if (name?.kind !== "literal") return false;
  const program = name.value;
  const args = words.map(({ value }) => value);
  if (!TAKES_GLOBS.has(program) && words.some(({ kind }) => kind !== "literal")) return false;
  if (program === "git") return gitOnlyPrints(args[0] === "--no-pager" ? args.slice(1) : args);
  // Its operand after the first is a file to write.
  if (program === "uniq") return args.every((arg) => /^-[cdiu]+$/.test(arg));
  if (program === "sed") {
    const [flag, script = "", ...files] = args;
    return (
      flag === "-n" && /^\d+(?:,(?:\d+|\$))?p$/.test(script) && !files.some((file) => file.startsWith("-"))
    );
  }
  const barred = BARRED.get(program);
  return barred ? !args.some((arg) => barred.test(arg)) : PLAIN.has(program);
}

/** `git -C <folder> …` as the command without that option, and the folder. Any other command is left as it is. */
export function splitGitFolder(words: Word[]): { words: Word[]; gitFolder?: Word } {
  const at = words[1]?.value === "--no-pager" ? 2 : 1;
  if (words[0]?.value !== "git" || words[at]?.value !== "-C") return { words };
  return { words: words.toSpliced(at, 2), gitFolder: words[at + 1] };
}

/** Whether a command that only prints may print a file as git has stored it, which no sandbox can close. */
export function printsFromGit([name, ...words]: Word[]): boolean {
  const [subcommand = "", ...args] = words.map(({ value }) => value).filter((arg) => arg !== "--no-pager");
  if (name?.value !== "git" || !/^(?:status|diff|log|show|blame)$/.test(subcommand)) return false;
  if (subcommand === "blame" || !args.every((arg) => GIT_SUMMARIES.test(arg) || GIT_WITHOUT_TEXT.test(arg)))
    return true;
  // A bare diff is against the files on the disk, and stops at one that it cannot open.
  if (subcommand === "diff" && args.length === 0) return false;
  return /^(?:diff|show)$/.test(subcommand) && !args.some((arg) => GIT_SUMMARIES.test(arg));
}

function gitOnlyPrints([subcommand = "", ...args]: string[]): boolean {
  if (GIT_READERS.test(subcommand)) return !args.some((arg) => GIT_BARRED.test(arg));
  return GIT_LISTS.test([subcommand, ...args].join(" "));
}
