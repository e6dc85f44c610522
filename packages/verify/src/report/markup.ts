/** HTML that `html` made. Any other value in a template is text. */
export interface Markup {
  readonly html: string;
}

type Value = Markup | string | number | false | undefined | readonly Value[];

/** A template whose values are escaped, but for the results of other such templates. */
export function html(parts: TemplateStringsArray, ...values: Value[]): Markup {
  return { html: String.raw({ raw: parts }, ...values.map(markupOf)) };
}

function markupOf(value: Value): string {
  if (value === false || value === undefined) return "";
  if (typeof value === "object") return "html" in value ? value.html : value.map(markupOf).join("");
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
