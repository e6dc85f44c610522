import type { CatalogSummary, Checkup, LibraryStats, SkillStats, UsageSource } from "@metier/sdk";
import { renderDiagnostic } from "../terminal/diagnostics.ts";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { ago, plural, shortPath } from "../terminal/text.ts";

const SHOWN_OF_A_KIND = 10;
const UNUSED_SHOWN = 20;

/** A row for each skill and, where it has several, for each version that was loaded. */
export function renderStats({ catalog, skills, sources }: LibraryStats, all = false): string[] {
  const used = skills.filter(({ loads }) => loads > 0).length;
  const shown = all ? skills : skills.slice(0, used + UNUSED_SHOWN);
  const agents = sources.some(({ agent }) => agent !== "metier") ? sources.map(({ agent }) => agent) : [];
  const rows = shown.flatMap((skill) => [
    [
      skill.id,
      ...loadCells(skill),
      ...agents.map((agent) => String(skill.byAgent[agent])),
      skill.lastUsedAt
        ? ago(skill.lastUsedAt)
        : skill.unused || skill.reach === "disabled"
          ? "never"
          : "unknown",
      skill.catalogCost ? plural(skill.catalogCost, "byte") : color.dim(skill.reach),
    ],
    ...(skill.versions.length > 1 || skills.length === 1 ? skill.versions : []).map((each) =>
      [
        `└ ${each.version ? `v${each.version}` : each.digest.slice(0, 15)}`,
        ...loadCells(each),
        ...agents.map(() => ""),
        each.lastUsedAt ? ago(each.lastUsedAt) : "",
        "",
      ].map(color.dim),
    ),
  ]);
  const heading = ["skill", "loads", "by model", "by hand", ...agents, "last used", "catalog"];
  return [
    ...(rows.length > 0 ? table(rows, heading) : []),
    ...more(skills.length - shown.length, sources.length > 0 ? "never loaded" : "skills"),
    "",
    renderSources(sources),
    renderCatalog(catalog),
  ];
}

/** What the counts of loads rest on. */
export function renderSources(sources: UsageSource[]): string {
  if (sources.length === 0) return "There are no sessions to go by, so no skill is called unused.";
  const each = sources.map(({ title, sessions, since, skippedLines, unreadableLogs }) => {
    const gaps = [
      ...(skippedLines > 0 ? [`${plural(skippedLines, "line")} skipped`] : []),
      ...(unreadableLogs > 0 ? [`${plural(unreadableLogs, "log")} unreadable`] : []),
    ];
    return `${plural(sessions, "session")} of ${title} since ${since.slice(0, 10)}${gaps.length > 0 ? ` (${gaps.join(", ")})` : ""}`;
  });
  return `Loads are from ${each.join(", ")}.`;
}

/** The problems, kind by kind. */
export function renderCheckup(
  { total, catalog, skill, diagnostics, sources = [] }: Checkup,
  { id, all }: { id?: string; all?: boolean },
): string[] {
  if (id !== undefined)
    return [
      ...(skill ? [`${color.bold(skill.id)}  ${color.dim(shortPath(skill.path))}`, skill.explanation] : []),
      ...diagnostics.filter(({ code }) => code !== skill?.reach).map((each) => renderDiagnostic(each)),
    ];
  const kinds = [...new Set(diagnostics.map(({ code }) => code))].flatMap((code) => {
    const ofKind = diagnostics.filter((each) => each.code === code);
    const shown = all ? ofKind : ofKind.slice(0, SHOWN_OF_A_KIND);
    return [
      color.bold(`${code} (${ofKind.length})`),
      ...shown.map((each) => `  ${renderDiagnostic(each)}`),
      ...more(ofKind.length - shown.length, "of this kind").map((line) => `  ${line}`),
      "",
    ];
  });
  const count = (severity: string, noun = severity): string =>
    plural(diagnostics.filter((each) => each.severity === severity).length, noun);
  return [
    ...kinds,
    renderSources(sources),
    renderCatalog(catalog),
    `${plural(total, "skill")} checked: ${count("error")}, ${count("warning")}, ${count("info", "note")}.`,
  ];
}

function loadCells({ loads, byModel, byUser }: SkillStats | SkillStats["versions"][number]): string[] {
  return [loads, byModel, byUser].map(String);
}

function renderCatalog({ size, tokens, budget, listed, omitted, shortened }: CatalogSummary): string {
  const extent = `${omitted > 0 ? `${listed} of ` : ""}${plural(listed + omitted, "skill")}`;
  const cost = `${plural(size, "byte")} (about ${plural(tokens, "token")}) a request, of the ${plural(budget, "byte")} allowed`;
  return `The catalog lists ${extent}${shortened ? ", with shortened descriptions" : ""}: ${cost}.`;
}

function more(count: number, what: string): string[] {
  return count > 0 ? [color.dim(`…and ${plural(count, "more", "more")} ${what}. --all lists them.`)] : [];
}
