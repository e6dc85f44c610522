import type { SyntaxNode } from "unbash";

/** The words of each simple command in a line, without their quotes. The parser is loaded with the first call. */
export async function commandWords(line: string): Promise<string[][]> {
  const { forEachChild, parse } = await import("unbash");
  const commands: string[][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command" && node.name)
      commands.push(
        [node.name, ...node.args].map((word) => (word.type === "Assignment" ? word.text : word.value)),
      );
    forEachChild(node, visit);
  };
  visit(parse(line));
  return commands;
}
