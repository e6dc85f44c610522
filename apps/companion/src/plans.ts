import { randomUUID } from "node:crypto";
import {
  type FetchedSource,
  MetierError,
  type PlannedSkill,
  type Preview,
  type SkippedSkill,
} from "@metier/sdk";
import { inTheApp } from "./remedies.ts";

const MOST_PLANS = 20;
/** Few sources are kept, since each holds a whole repository's skills in memory. */
const MOST_SOURCES = 3;

/** What the page shows of a plan. */
export interface PlanView {
  planId: string;
  preview: Preview;
  skills: PlannedSkill[];
  skipped: SkippedSkill[];
  blocked: boolean;
  unchanged: boolean;
}

/** What every kind of plan has in common. */
export interface Plan extends Partial<Omit<PlanView, "planId">> {
  preview: Preview;
  apply(): Promise<unknown>;
}

/** Plans and sources that a person is looking at. Approving a plan by its id runs exactly what was shown, once. */
export class Plans {
  readonly #plans = new Map<string, Plan>();
  readonly #sources = new Map<string, FetchedSource>();

  hold(plan: Plan): PlanView {
    const { preview, skills = [], skipped = [], blocked = false, unchanged = false } = plan;
    const blocks = preview.blocks?.map((block) =>
      block.kind === "text" ? { ...block, text: inTheApp(block.text, "note") } : block,
    );
    return {
      planId: keep(this.#plans, plan, MOST_PLANS),
      preview: { ...preview, blocks },
      skills,
      skipped: skipped.map((skill) => ({ ...skill, message: inTheApp(skill.message, skill.code) })),
      blocked,
      unchanged,
    };
  }

  async apply(planId: string): Promise<void> {
    const plan = this.#plans.get(planId) ?? throwExpired();
    this.#plans.delete(planId);
    await plan.apply();
  }

  holdSource(source: FetchedSource): Omit<FetchedSource, "plan"> & { sourceId: string } {
    const { plan: _, ...shown } = source;
    return { ...shown, sourceId: keep(this.#sources, source, MOST_SOURCES) };
  }

  source(sourceId: string): FetchedSource {
    return this.#sources.get(sourceId) ?? throwExpired();
  }
}

function keep<Value>(held: Map<string, Value>, value: Value, most: number): string {
  const id = randomUUID();
  held.set(id, value);
  for (const old of [...held.keys()].slice(0, -most)) held.delete(old);
  return id;
}

function throwExpired(): never {
  throw new MetierError("stale-plan", "This plan has lapsed, so nothing was changed. Start again.");
}
