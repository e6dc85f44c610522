import type { Message, Model, Tool } from "@metier/core";
import type { LibraryView } from "@metier/library";
import type { Reader } from "../disclosure/load.ts";
import { offerSkills } from "../disclosure/offer.ts";
import type { SessionContext } from "./context.ts";
import { deniedSkills, warnOfClosed, withoutDenied } from "./denied-skills.ts";
import { deniedPatterns } from "./deny-rules.ts";
import { systemPromptOf } from "./instructions.ts";
import { NeededTools, SMALL_WINDOW } from "./needed-tools.ts";
import { createToolbox, type Toolbox } from "./toolbox.ts";
import { Touched } from "./touched.ts";

/** What one request is made with. The model is not told of `unlisted` tools, but a call of one works. */
export interface Setup {
  system: string;
  tools: Tool[];
  unlisted: Tool[];
}

/** What the setups take from their session. */
interface Owner extends Pick<Reader, "onLoad" | "fork"> {
  id: string;
  model(): Model;
  /** `task` and `ask_user`, which no sub-agent has. */
  tools: Tool[];
}

/** Builds the system prompt and the tools of a session's requests, from the library as it was last read. */
export class Setups {
  readonly toolbox: Toolbox;
  readonly #context: SessionContext;
  readonly #owner: Owner;
  readonly #needed = new NeededTools();
  readonly #touched: Touched;
  #rules: readonly string[] = [];
  #denied: Reader["denied"];
  library: LibraryView | undefined;

  constructor(context: SessionContext, owner: Owner) {
    this.#context = context;
    this.#owner = owner;
    this.#touched = new Touched(context);
    this.toolbox = createToolbox(context, () => this.reader(), owner);
  }

  /** Reads the library again, with the skills of each folder that has been touched in `transcript`. */
  async refresh(transcript: readonly Message[] = []): Promise<void> {
    if (this.#context.settings.otherAgents !== false) await this.#touched.note(transcript);
    const library = await this.#context.library.read([...this.#touched.folders]);
    this.#rules = this.#context.denyRules?.() ?? [];
    const denied = deniedSkills(library.registry, this.#rules, this.#context);
    warnOfClosed(denied, this.#context.warn);
    this.#denied = denied;
    this.library = withoutDenied(library, denied);
  }

  reader(): Reader & { context: SessionContext } {
    if (!this.library) throw new Error("A tool ran outside a turn.");
    const { model, onLoad, fork, tools: own } = this.#owner;
    const { names, wants } = this.toolbox;
    const hasTool = (name: string) =>
      names.includes(name) && wants(name) && !deniedPatterns(this.#rules, name).includes("*");
    return {
      context: this.#context,
      library: this.library,
      denied: this.#denied,
      contextWindow: model().contextWindow,
      hasTool,
      subagentHasTool: (name) => hasTool(name) && !own.some((tool) => tool.name === name),
      onLoad,
      fork: hasTool("task") ? fork : undefined,
    };
  }

  forSession(transcript: readonly Message[]): Setup {
    return this.#build(this.reader(), transcript, this.toolbox.tools, this.#needed);
  }

  forSubagent(reader: Reader, transcript: readonly Message[]): Setup {
    const own = this.#owner.tools;
    const tools = this.toolbox.tools.filter((tool) => !own.includes(tool));
    return this.#build({ ...reader, hasTool: reader.subagentHasTool }, transcript, tools, new NeededTools());
  }

  #build(reader: Reader, transcript: readonly Message[], tools: Tool[], needed: NeededTools): Setup {
    const context = this.#context;
    const offer = offerSkills(reader, this.toolbox.wants, transcript);
    const isSmall = context.settings.skills.router || (reader.contextWindow ?? Infinity) < SMALL_WINDOW;
    const unneeded = isSmall && !context.host.tools ? needed.unneededIn(transcript) : new Set();
    const waits = ({ name }: Tool) => unneeded.has(name);
    return {
      system: systemPromptOf(context, offer.system, this.#touched),
      tools: [...offer.tools, ...tools.filter((tool) => !waits(tool)), ...(context.servers?.current ?? [])],
      unlisted: tools.filter(waits),
    };
  }
}
