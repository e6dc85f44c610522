import type { ApprovalAnswer, ApprovalRequest, Preview, Question, SessionEvent } from "@metier/sdk";
import { retryLine, skillLine } from "../terminal/overview.ts";
import { oneLine, plain } from "../terminal/text.ts";
import { askApproval } from "./approval.ts";
import { answer, type Entry, failure, note, warning } from "./entries.ts";
import { tokens } from "./meter.ts";
import { askQuestion } from "./question.ts";
import { bySubagent, callStep, contextStep } from "./steps.ts";
import type { View } from "./view.ts";

export const WORKING = "Working";

/** Reports the first indexing of a large library. */
export function indexing(view: View): (progress: { done: number; total: number }) => void {
  return ({ done, total }) => view.report(done < total ? `Indexing skills: ${done} of ${total}` : WORKING);
}

/** Shows the events of one turn as they come. Of a sub-agent's turn, which has a title, it shows all but the words. */
export class Turn {
  readonly #view: View;
  readonly #title: string | undefined;
  readonly #running = new Map<string, Preview>();
  readonly #subagents = new Map<string, Turn>();
  #held?: SessionEvent[];
  #text = "";
  #loadedSkill = false;

  constructor(view: View, title?: string) {
    this.#view = view;
    this.#title = title;
  }

  show(event: SessionEvent): void {
    if (this.#held) {
      this.#held.push(event);
      return;
    }
    switch (event.type) {
      case "reasoning":
        this.#report("Thinking");
        break;
      case "text":
        this.#report(WORKING);
        if (this.#title) break;
        this.#text += event.text;
        // The line feed that belongs to this return may be in the next piece.
        this.#view.stream(plain(event.text.replace(/\r$/, "")));
        break;
      case "reply":
        this.#settle(event.text);
        break;
      case "retry":
        this.#settle("");
        this.#print(warning(retryLine(event)));
        break;
      case "warning":
        this.#print(warning(event.message));
        break;
      case "tool-start":
        this.#running.set(event.id, event.preview);
        this.#report(event.preview.summary);
        break;
      case "skill":
        this.#loadedSkill ||= event.by === "model";
        this.#print(contextStep(skillLine(event)));
        break;
      case "tool-end": {
        const wasForked = this.#subagents.delete(event.id);
        const isShown = event.name === "skill" && this.#loadedSkill && !event.result.isError && !wasForked;
        if (!isShown) this.#print(callStep(this.#running.get(event.id) ?? { summary: event.name }, event));
        this.#report(WORKING);
        break;
      }
      case "subagent": {
        const turn = this.#subagents.get(event.id) ?? new Turn(this.#view, event.title);
        this.#subagents.set(event.id, turn);
        // Its call's result says how it ended.
        if (event.event.type !== "end") turn.show(event.event);
        break;
      }
      case "compaction": {
        const [before, after] = [event.before, event.after].map(tokens);
        this.#print(contextStep(`Compacted the context from about ${before} to ${after} tokens`));
        break;
      }
      case "end":
        this.#settle(this.#text);
        if (event.reason === "aborted") this.#print(note("Interrupted."));
        if (event.reason === "done" && !event.answer.trim()) this.#print(note("The model gave no answer."));
        if (event.reason === "error") this.#print(failure(event.error.message));
        if (event.reason === "error" && event.error.code === "unknown-skill")
          this.#print(
            note("/help lists the commands. To send such a line as it is, put the /name in backticks."),
          );
        break;
      default:
        event satisfies never;
    }
  }

  approve(request: ApprovalRequest): Promise<ApprovalAnswer> {
    this.#previewed(request.preview);
    return this.#holding(() => askApproval(this.#view, request));
  }

  ask(question: Question): Promise<string | undefined> {
    return this.#holding(() => askQuestion(this.#view, question));
  }

  /** Shows nothing while `ask` waits, so that no sub-agent's line comes between a question and what it is about. */
  async #holding<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    const held: SessionEvent[] = [];
    this.#held = held;
    try {
      return await ask();
    } finally {
      this.#held = undefined;
      for (const event of held) this.show(event);
    }
  }

  /** Leaves out of a call's line the diff that its approval has already shown whole. */
  #previewed(preview: Preview): void {
    for (const [id, { summary }] of this.#running)
      if (summary === preview.summary) this.#running.set(id, { summary });
    for (const turn of this.#subagents.values()) turn.#previewed(preview);
  }

  #settle(text: string): void {
    if (this.#title) return;
    this.#text = "";
    this.#view.endStream();
    if (text.trim()) this.#view.print(answer(text));
  }

  #print(entry: Entry): void {
    this.#view.print(this.#title ? bySubagent(this.#title, entry) : entry);
  }

  #report(label: string): void {
    this.#view.report(plain(oneLine(this.#title ? `${this.#title} › ${label}` : label)));
  }
}
