import type { SessionEvent } from "@metier/sdk";
import { applyChange, type ChatChange, type ChatView, type Entry } from "../chat-view.ts";
import { changeFor } from "./entries.ts";

/** An answer's pieces are joined for this long, so that a page draws it twenty times a second at most. */
const JOIN_MS = 50;

/** An open chat's view, which tells a listener of each change. */
export class LiveView {
  current: ChatView;
  readonly #onChange: (change: ChatChange) => void;
  #held?: { text: string; timer: NodeJS.Timeout };

  constructor(view: ChatView, onChange: (change: ChatChange) => void) {
    this.current = view;
    this.#onChange = onChange;
  }

  set(values: Partial<ChatView>): void {
    this.change({ set: values });
  }

  add(entry: Entry): void {
    this.change({ at: this.current.entries.length, entry });
  }

  show(outer: SessionEvent): void {
    const change = changeFor(outer, this.current.entries);
    if (change) this.change(change);
    const event = outer.type === "subagent" ? outer.event : outer;
    if (event.type !== "reply" || !event.usage) return;
    const { input = 0, cached = 0, output = 0 } = this.current.tokens ?? {};
    const { inputTokens, cachedTokens = 0, outputTokens } = event.usage;
    this.set({
      tokens: { input: input + inputTokens, cached: cached + cachedTokens, output: output + outputTokens },
    });
  }

  change(change: ChatChange): void {
    if ("more" in change) {
      this.#held ??= { text: "", timer: setTimeout(() => this.#flush(), JOIN_MS) };
      this.#held.text += change.more;
    } else {
      this.#flush();
      this.#apply(change);
    }
  }

  #flush(): void {
    if (!this.#held) return;
    const { text, timer } = this.#held;
    clearTimeout(timer);
    this.#held = undefined;
    this.#apply({ more: text });
  }

  #apply(change: ChatChange): void {
    this.current = applyChange(this.current, change);
    this.#onChange(change);
  }
}
