import type { CommandArgument, WordPart } from "unbash";

/** A word of a command, without its quotes. */
export interface Word {
  value: string;
  /** A `glob` stands for file names. What a `computed` word stands for is known only once it runs. */
  kind: "literal" | "glob" | "computed";
}

/** A parsed word as the program would get it, as far as that can be told. */
export function wordOf(argument: CommandArgument): Word {
  if (argument.type === "Assignment") {
    const { name, value, index, text } = argument;
    if (value.type !== "Word" || index) return { value: text, kind: "computed" };
    return { value: `${name}=${value.value}`, kind: wordOf(value).kind };
  }
  const kinds = (argument.parts ?? []).map(kindOf);
  const kind = (["computed", "glob"] as const).find((found) => kinds.includes(found));
  return { value: argument.value, kind: kind ?? "literal" };
}

function kindOf(part: WordPart): Word["kind"] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return "literal";
    case "AnsiCQuoted":
      // Bash ends such a string at a NUL.
      return part.value.includes("\0") ? "computed" : "literal";
    case "DoubleQuoted":
      return part.parts.every(({ type }) => type === "Literal") ? "literal" : "computed";
    case "Glob":
      return part.parts?.some((inner) => kindOf(inner) === "computed") ? "computed" : "glob";
    default:
      return "computed";
  }
}
