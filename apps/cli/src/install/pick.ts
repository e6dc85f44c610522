import { type FetchedSource, MetierError } from "@metier/sdk";
import { wrongCall } from "../command.ts";
import { isPersonPresent } from "../terminal/consent.ts";
import { printAside } from "../terminal/output.ts";
import { clip } from "../terminal/table.ts";
import { oneLine, plainData, plural } from "../terminal/text.ts";
import { renderElsewhere, renderOffers } from "./render.ts";

/** Has a person choose among a source's skills, if it has several. */
export async function pickSkills(fetched: FetchedSource): Promise<string[]> {
  const { source, skills, plugins } = plainData(fetched);
  const elsewhere = plugins.filter((plugin) => plugin.source);
  if (skills.length === 1 && (elsewhere.length === 0 || !isPersonPresent())) {
    for (const line of renderElsewhere(fetched)) printAside(line);
    return skills.map(({ id }) => id);
  }
  const inventory = Object.entries({ skill: skills.length, plugin: plugins.length })
    .flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : []))
    .join(" and ");
  if (!isPersonPresent()) {
    printAside(renderOffers({ skills, plugins }).join("\n"));
    throw wrongCall(
      `${source} has ${inventory}. Pick some with --skill <name>${skills.length > 0 ? ", or pass --all" : ""}.`,
    );
  }
  const { autocompleteMultiselect } = await import("@clack/prompts");
  const room = (label: string) => Math.max(20, (process.stderr.columns || 80) - label.length - 14);
  const choices = [
    ...skills.map(({ id, description }) => ({ id, label: id, description, disabled: false })),
    ...plugins.map(pluginChoice).sort((a, b) => Number(a.disabled) - Number(b.disabled)),
  ];
  if (choices.every(({ disabled }) => disabled))
    throw new MetierError(
      "no-skills",
      `None of the plugins in ${source} can be installed. See why with --list.`,
    );
  const texts = new Map(
    choices.map(({ id, label, description }) => [id, `${label} ${description}`.toLowerCase()]),
  );
  const picked = await autocompleteMultiselect({
    message: `Which of these ${inventory}?`,
    options: choices.map(({ id, label, description, disabled }) => ({
      value: id,
      label,
      hint: clip(oneLine(description), room(label)),
      disabled,
    })),
    filter: (search, { value }) => texts.get(value)?.includes(search.toLowerCase()) ?? false,
    required: true,
    maxItems: 12,
    output: process.stderr,
  });
  if (Array.isArray(picked)) return picked;
  throw new MetierError("declined", "Nothing was changed.");
}

/** Only the row in focus shows its description, so the label says what picking a plugin would bring. */
function pluginChoice({ id, description, skills, problem }: FetchedSource["plugins"][number]) {
  const holds = problem ? ", cannot be installed" : skills ? `, ${plural(skills.length, "skill")}` : "";
  const disabled = problem !== undefined || skills?.length === 0;
  return { id, label: `${id} · plugin${holds}`, description, disabled };
}
