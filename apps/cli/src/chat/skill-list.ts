import type { SkillSummary } from "@metier/sdk";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { plainData, plural } from "../terminal/text.ts";
import type { Chat } from "./chat.ts";
import { type Entry, note } from "./entries.ts";
import { indexing } from "./turn.ts";

const LISTED_SKILLS = 50;

export async function listSkills({ runtime, view }: Chat): Promise<void> {
  const { skills } = await runtime.skills.list();
  if (skills.length === 0)
    return view.print(note("There are no skills. Start one with: metier skill new <name>"));
  view.print(skillTable(skills.slice(0, LISTED_SKILLS)));
  const others = skills.length - LISTED_SKILLS;
  if (others > 0) view.print(note(`… and ${plural(others, "other")}. Search them with: /skills <words>`));
}

export function searchSkills(chat: Chat, query: string): Promise<void> {
  const { runtime, view } = chat;
  return chat.work("Searching", async (signal) => {
    const matches = await runtime.care.search(query, { signal, onProgress: indexing(view) });
    const { skills } = await runtime.skills.list();
    const found = matches.flatMap(({ id }) => skills.find((skill) => skill.id === id) ?? []);
    view.print(found.length > 0 ? skillTable(found) : note("No skill matches."));
  });
}

function skillTable(skills: SkillSummary[]): Entry {
  const rows = plainData(skills).map(({ id, scope, status, enabled, description }) => [
    color.cyan(id),
    color.dim(enabled ? (status ?? scope) : "disabled"),
    description,
  ]);
  return { kind: "list", text: table(rows).join("\n") };
}
