import type { Read, useLibrary } from "../../server/reads.ts";

export type Listed = Read<typeof useLibrary>["skills"][number];

export const SCOPES = [
  ["all", "Scope"],
  ["project", "Project"],
  ["extra", "Extra"],
  ["user", "User"],
  ["bundled", "Bundled"],
] as const;

export const STATUSES = [
  ["all", "Status"],
  ["trial", "Trials"],
  ["verified", "Verified"],
  ["listed", "In the catalog"],
  ["unused", "Never used"],
  ["warned", "With warnings"],
  ["disabled", "Disabled"],
] as const;

export const ORDERS: [Filters["order"], string][] = [
  ["name", "By name"],
  ["loads", "By use"],
  ["catalogCost", "By cost"],
];

export interface Filters {
  scope: (typeof SCOPES)[number][0];
  status: (typeof STATUSES)[number][0];
  order: "name" | "loads" | "catalogCost";
}

export const UNFILTERED: Filters = { scope: "all", status: "all", order: "name" };

export const HAS_STATUS: Record<Filters["status"], (skill: Listed) => boolean> = {
  all: () => true,
  trial: ({ status }) => status === "trial",
  verified: ({ verdict }) => verdict !== undefined && !verdict.stale,
  listed: ({ catalogCost }) => catalogCost > 0,
  unused: ({ loads }) => loads === 0,
  warned: ({ warned }) => warned,
  disabled: ({ enabled }) => !enabled,
};

const names = new Intl.Collator("en", { numeric: true });

export function byName(skills: Listed[]): Listed[] {
  return skills.toSorted((a, b) => names.compare(a.id, b.id));
}

/** Filters and sorts skills. The sort is stable. */
export function filtered(skills: Listed[], { scope, status, order }: Filters): Listed[] {
  const kept = skills.filter(
    (skill) => (scope === "all" || skill.scope === scope) && HAS_STATUS[status](skill),
  );
  return order === "name" ? kept : kept.sort((a, b) => b[order] - a[order]);
}
