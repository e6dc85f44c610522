// Programs that have no option to write a file or run another program.
const READERS = new Set(["cat", "echo", "grep", "head", "ls", "pwd", "stat", "tail", "wc"]);
const GIT_READERS = /^git (?:status|diff|log|show|blame|ls-files)(?: |$)/;
const GIT_OPTION =
  /^(?:-\d+|-[nps]|--|--(?:cached|staged|stat|oneline|short|porcelain|name-only|name-status))$/;
// No quoting, expansion, redirection or chaining, so the words are the arguments.
const PLAIN_WORDS = /^[\w .,:=@%+/-]+$/;
const LEAVES_FOLDER = /^\/|^-.*\/|\.\./;

/** Whether a command clearly only reads the working folder. False when in doubt. */
export function isReadOnlyCommand(command: string): boolean {
  return command.split(/&&|\|/).every((part) => {
    const [program = "", ...words] = part.trim().split(/ +/);
    if (!PLAIN_WORDS.test(part) || words.some((word) => LEAVES_FOLDER.test(word))) return false;
    if (READERS.has(program)) return true;
    return (
      GIT_READERS.test(part.trim()) && words.every((word) => !word.startsWith("-") || GIT_OPTION.test(word))
    );
  });
}
