import { randomUUID } from "node:crypto";
import {
  type ChangePlan,
  type EvalDraft,
  type FetchedSource,
  type InstallPlan,
  MetierError,
  type PlannedSkill,
  type Preview,
  type SkippedSkill,
} from "@metier/sdk";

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

/** Plans and sources that a person is looking at. Approving a plan by its id runs exactly what was shown, once. */
export class Plans {
  readonly #plans = new Map<string, { apply(): Promise<unknown> }>();
  readonly #sources = new Map<string, FetchedSource>();

  hold(plan: ChangePlan | InstallPlan | EvalDraft): PlanView {
    const { skills = [], blocked = false, unchanged = false } = "skills" in plan ? plan : {};
    const skipped = "skipped" in plan ? plan.skipped : [];
    const planId = keep(this.#plans, plan, MOST_PLANS);
    return { planId, preview: plan.preview, skills, skipped, blocked, unchanged };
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
