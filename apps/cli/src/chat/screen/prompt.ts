import { Editor, matchesKey, type TUI } from "@earendil-works/pi-tui";
import { color } from "../../terminal/output.ts";
import { oneLine, plain } from "../../terminal/text.ts";
import { Completer } from "./completer.ts";
import { EDITOR_THEME } from "./theme.ts";

// The editor never finishes wrapping a character that is wider than its row.
const NARROWEST_EDITOR = 8;
const ESCAPE = "\x1b";

/** The editor, and the messages that were sent from it and are not yet taken. */
export class Prompt {
  readonly completer = new Completer();
  readonly queue: string[] = [];
  readonly #editor: Editor;
  #hasChosen = false;

  constructor(tui: TUI, onSend: (message: string) => void) {
    this.#editor = new Editor(tui, EDITOR_THEME, { paddingX: 2, autocompleteMaxVisible: 8 });
    this.#editor.setAutocompleteProvider(this.completer);
    this.#editor.onSubmit = (text) => {
      if (!text) return;
      this.remember([plain(text)]);
      onSend(text);
    };
  }

  get isEmpty(): boolean {
    return this.#editor.getText() === "";
  }

  get isCompleting(): boolean {
    return this.#editor.isShowingAutocomplete();
  }

  /** Enter sends what was typed, unless the arrows have chosen from the list. */
  take(key: string): void {
    if (this.isCompleting && !this.#hasChosen && matchesKey(key, "enter")) this.#editor.handleInput(ESCAPE);
    this.#hasChosen = this.isCompleting && (matchesKey(key, "up") || matchesKey(key, "down"));
    this.#editor.handleInput(key);
  }

  remember(messages: string[]): void {
    for (const message of messages) this.#editor.addToHistory(message);
  }

  /** Puts the queued messages back into the editor. */
  unqueue(): void {
    if (this.queue.length === 0) return;
    this.#editor.setText(plain([...this.queue.splice(0), this.#editor.getExpandedText()].join("\n").trim()));
  }

  discardDraft(): void {
    this.remember([plain(this.#editor.getExpandedText())]);
    this.#editor.setText("");
  }

  render(width: number): string[] {
    this.#editor.focused = true;
    return [
      ...this.queue.map((message) => color.dim(`queued: ${plain(oneLine(message))}`)),
      ...this.#editor
        .render(Math.max(width, NARROWEST_EDITOR))
        .map((row, index) => (index === 1 ? row.replace(/^ /, color.cyan("›")) : row)),
    ];
  }
}
