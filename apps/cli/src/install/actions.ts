import {
  type ChangeResult,
  type FetchOptions,
  type Installer,
  type InstallPlan,
  MetierError,
} from "@metier/sdk";
import { interruption } from "../command.ts";
import { isPersonPresent, requireConsent } from "../terminal/consent.ts";
import { renderDiagnostic } from "../terminal/diagnostics.ts";
import { noteColor, printAside, printError, report } from "../terminal/output.ts";
import { renderPreview } from "../terminal/preview.ts";
import { progress } from "../terminal/progress.ts";
import { pickSkills } from "./pick.ts";
import {
  type Action,
  renderCheck,
  renderElsewhere,
  renderOffers,
  renderOutcome,
  skippedText,
} from "./render.ts";

interface Flags {
  json?: true;
  yes?: true;
  global?: true;
  force?: true;
  accept?: string[];
}

interface InstallFlags extends Flags {
  skill?: string[];
  all?: true;
  list?: true;
  link?: "claude";
}

export async function install(installer: Installer, source: string, flags: InstallFlags): Promise<void> {
  const signal = interruption();
  const fetched = await fetching(signal, (how) => installer.fetch(source, how));
  // With --all, what cannot be read is among the skipped.
  const takesAll = !flags.skill && !flags.list && (flags.all || fetched.picked !== undefined);
  const asides = fetched.diagnostics.filter(
    ({ severity }) => !flags.skill && !(takesAll && severity === "error"),
  );
  for (const diagnostic of asides) printAside(renderDiagnostic(diagnostic, noteColor));
  if (flags.list) return report(flags, fetched, renderOffers);
  const skills = flags.skill ?? (takesAll ? undefined : await pickSkills(fetched));
  if (takesAll) for (const line of renderElsewhere(fetched)) printAside(line);
  await confirmAndApply(
    "install",
    flags,
    signal,
    await fetching(signal, (how) => fetched.plan({ ...flags, ...how, skills, scope: scopeOf(flags) })),
  );
}

export async function update(installer: Installer, skills: string[], flags: Flags): Promise<void> {
  const [signal, options] = [interruption(), { ...flags, skills, scope: scopeOf(flags) }];
  const plan = await fetching(signal, (how) => installer.planUpdate({ ...options, ...how }));
  await confirmAndApply("update", flags, signal, plan);
}

export async function sync(installer: Installer, flags: Flags): Promise<void> {
  const [signal, options] = [interruption(), { ...flags, scope: scopeOf(flags) }];
  const plan = await fetching(signal, (how) => installer.planSync({ ...options, ...how }));
  await confirmAndApply("sync", flags, signal, plan);
}

export async function check(installer: Installer, flags: Flags): Promise<void> {
  const skills = await installer.installed({ scope: scopeOf(flags) });
  const drift = skills.some(({ state }) => state !== "intact");
  report(flags, { drift, skills }, renderCheck);
  if (drift) process.exitCode = 1;
}

async function confirmAndApply(
  action: Action,
  flags: Flags,
  signal: AbortSignal,
  plan: InstallPlan,
): Promise<void> {
  if (signal.aborted) throw interrupted();
  const { blocked, unchanged, skipped, current } = plan;
  if (blocked) printAside(renderPreview(plan.preview, noteColor));
  let landed: ChangeResult["skills"] = [];
  try {
    if (!blocked && !unchanged) {
      await requireConsent(flags, plan.preview);
      landed = (await plan.apply(signal)).skills;
    }
  } finally {
    // Last, where a long preview cannot push them out of sight.
    for (const skill of skipped) printError(skippedText(skill, { withFindings: !blocked }));
  }
  const planned = new Map(plan.skills.map((skill) => [skill.path, skill]));
  const skills = landed.flatMap((skill) => {
    const { unchanged, findings } = planned.get(skill.path) ?? {};
    return unchanged ? [] : { ...skill, findings };
  });
  report(flags, { skills, current, skipped }, (outcome) => renderOutcome(action, outcome));
  if (skipped.length > 0) process.exitCode = 1;
}

/** Shows progress while `work` fetches. */
async function fetching<T>(signal: AbortSignal, work: (options: FetchOptions) => Promise<T>): Promise<T> {
  const line = progress();
  try {
    return await work({ signal, onProgress: line.update, interactive: isPersonPresent() });
  } catch (error) {
    throw signal.aborted ? interrupted() : error;
  } finally {
    line.done();
  }
}

function interrupted(): MetierError {
  return new MetierError("interrupted", "Interrupted. Nothing was changed.");
}

function scopeOf(flags: Flags): "project" | "user" {
  return flags.global ? "user" : "project";
}
