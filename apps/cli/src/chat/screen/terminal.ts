import { ProcessTerminal, setCapabilities, TUI } from "@earendil-works/pi-tui";

// The editor drops other controls from a paste, but would echo these.
const C1_CONTROLS = /[\u0080-\u009f]/g;

/** What fills the terminal and takes its keys. */
export interface Content {
  render(width: number): string[];
  handleInput(data: string): void;
}

/** The real terminal, in raw mode from now until `release`, or until the process ends in any other way. */
export class Terminal {
  readonly tui = new TUI(new ProcessTerminal());
  readonly #content: Content;
  #onDrawn?: () => void;
  #deferred?: string[];
  #isHeld = true;

  constructor(content: Content) {
    this.#content = content;
    // A link shows its address, which a hyperlink would hide.
    setCapabilities({ images: null, trueColor: false, hyperlinks: false });
    const component = {
      render: (width: number): string[] => {
        this.#onDrawn?.();
        return content.render(width);
      },
      handleInput: (data: string): void => this.#deliver(data.replace(C1_CONTROLS, "")),
      invalidate(): void {},
    };
    this.tui.addChild(component);
    this.tui.setFocus(component);
    // A terminal that has hung up refuses to leave raw mode.
    process.stdin.on("error", () => {});
    // The library turns a keyboard mode on by a timer, which may fire after it has stopped.
    process.once("exit", () => (this.#isHeld ? this.tui.stop() : this.tui.terminal.stop()));
    this.tui.start();
  }

  redraw(): void {
    this.tui.requestRender();
  }

  /** Empties the window and its scrollback, and draws anew. */
  reset(): void {
    this.tui.requestRender(true);
  }

  /** Holds back the rest of a burst of keys for a moment, so that a question which follows at once gets them. */
  deferKeys(): void {
    this.#deferred ??= [];
    setImmediate(() => {
      const keys = this.#deferred ?? [];
      this.#deferred = undefined;
      for (const key of keys) this.#deliver(key);
      this.redraw();
    });
  }

  /** Goes to the background, as Ctrl+Z does outside raw mode. */
  suspend(): void {
    if (process.platform === "win32") return;
    this.tui.stop();
    process.kill(0, "SIGTSTP");
    this.tui.start();
    this.reset();
  }

  /** Draws one last time, and leaves that in the scrollback. */
  async release(): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#onDrawn = resolve;
      this.redraw();
    });
    await this.tui.terminal.drainInput();
    this.tui.stop();
    this.#isHeld = false;
  }

  #deliver(key: string): void {
    if (this.#deferred) this.#deferred.push(key);
    else this.#content.handleInput(key);
  }
}
