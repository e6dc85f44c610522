import {
  type AutocompleteItem,
  type AutocompleteProvider,
  type AutocompleteSuggestions,
  CombinedAutocompleteProvider,
} from "@earendil-works/pi-tui";
import { color } from "../../terminal/output.ts";
import { oneLine, plain } from "../../terminal/text.ts";
import type { Completion } from "../view.ts";
import { FileFinder } from "./files.ts";

type Edit = ReturnType<AutocompleteProvider["applyCompletion"]>;

const SLASH = /^(?<start>\/skill |\/)(?<word>\S*)$/;
const MENTION = /(?<=^|\s)@(?:"[^"]*|[^\s"]*)$/;
// Below this the library's second column has no room.
const TWO_COLUMNS = 60;

/** Completes commands and skill ids at the start of a message, files after `@`, and any path on Tab. */
export class Completer implements AutocompleteProvider {
  #completions: Completion[] = [];
  #onOffer?: () => void;
  readonly #offered = new Promise<void>((resolve) => {
    this.#onOffer = resolve;
  });
  readonly #paths = new CombinedAutocompleteProvider([], process.cwd());
  readonly #files = new FileFinder();

  /** Sets what there is to complete. A request made while the library still loads waits for this. */
  offer(completions: Completion[]): void {
    this.#completions = completions;
    this.#onOffer?.();
  }

  async getSuggestions(
    lines: string[],
    line: number,
    column: number,
    options: { signal: AbortSignal; force?: boolean },
  ): Promise<AutocompleteSuggestions | null> {
    await this.#offered;
    const typed = lines[line]?.slice(0, column) ?? "";
    const items = line === 0 ? this.#matches(typed) : [];
    if (items.length > 0) return { items, prefix: typed };
    const mention = MENTION.exec(typed)?.[0];
    if (mention) return { items: await this.#mentions(mention.slice(1), options.signal), prefix: mention };
    const paths = options.force ? await this.#paths.getSuggestions(lines, line, column, options) : null;
    return paths && { ...paths, items: paths.items.filter(isPrintable) };
  }

  applyCompletion(
    lines: string[],
    line: number,
    column: number,
    item: AutocompleteItem,
    prefix: string,
  ): Edit {
    // As below, the list may be behind the keys.
    if (prefix.startsWith("@") && !lines[line]?.slice(0, column).endsWith(prefix))
      return { lines, cursorLine: line, cursorCol: column };
    if (!this.#completions.some(({ text }) => text === item.value))
      return this.#paths.applyCompletion(lines, line, column, item, prefix);
    const [first = "", ...rest] = lines;
    const typed = first.slice(0, column);
    // Keys that come in a burst outrun the list, whose selection then answers an earlier prefix.
    const chosen = typed === prefix ? item : this.#matches(typed)[0];
    const start = chosen ? `${chosen.value} ` : typed;
    return { lines: [start + first.slice(column), ...rest], cursorLine: line, cursorCol: start.length };
  }

  /** What is in the folder typed so far, then the files anywhere whose path has those letters. */
  async #mentions(typed: string, signal: AbortSignal): Promise<AutocompleteItem[]> {
    // To the library, a line that starts with a slash is a command.
    const near = await this.#paths.getSuggestions([` ${typed}`], 0, typed.length + 1, {
      signal,
      force: true,
    });
    const word = typed.replace(/^"/, "");
    const far = (word ? await this.#files.find(word) : []).map((path) => ({
      value: path.includes(" ") ? `"${path}"` : path,
      label: path,
    }));
    const items = near?.items ?? [];
    return [...items, ...far.filter((file) => !items.some(({ value }) => value === file.value))]
      .filter(isPrintable)
      .map(({ value, label }) => ({ value: `@${value}`, label }));
  }

  #matches(typed: string): AutocompleteItem[] {
    const { start, word: written = "" } = SLASH.exec(typed.toLowerCase())?.groups ?? {};
    if (!start) return [];
    // Claude Code's `/git:commit` is `/git-commit` here.
    const word = written.replaceAll(":", "-");
    const isWide = process.stdout.columns >= TWO_COLUMNS;
    return this.#completions
      .flatMap(({ text, description, isAlias }) => {
        if (isAlias && !written.includes(":")) return [];
        const name = text.slice(start.length).toLowerCase().replaceAll(":", "-");
        if (!text.startsWith(start) || name.includes(" ") || !name.includes(word)) return [];
        const label = start === "/" ? text : text.slice(start.length);
        const item = isWide ? { label, description } : { label: `${label}  ${color.dim(description)}` };
        return [{ ...item, value: text, rank: name === word ? 0 : name.startsWith(word) ? 1 : 2 }];
      })
      .sort((a, b) => a.rank - b.rank);
  }
}

function isPrintable({ value }: AutocompleteItem): boolean {
  return oneLine(plain(value)) === value;
}
