import MarkdownIt, { type Token } from "markdown-it";

const LONGEST = 200_000;
/**
 * The deepest nesting that is drawn. Browsers lay out elements by recursion, and crash the tab when that runs too
 * deep.
 */
const DEEPEST = 40;

// Past its own limit the parser drops text, so that limit lies beyond ours.
const parser = new MarkdownIt({ html: false, linkify: true, maxNesting: DEEPEST * 2 });
// Otherwise a file such as deploy.sh would be taken for a site.
parser.linkify.set({ fuzzyLink: false });

export interface Branch {
  token: Token;
  children: Branch[];
}

/** The sources of a text's top-level blocks, and as JSON the link definitions that they share. */
export interface Blocks {
  sources: string[];
  references: string;
}

/** Splits Markdown into blocks, unless it is too long to draw. It skips the inline rules, which take most of the time. */
export function blocksOf(markdown: string): Blocks | undefined {
  if (markdown.length > LONGEST) return undefined;
  const text = markdown.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const tokens: Token[] = [];
  const env = { references: {} };
  parser.block.parse(text, parser, env, tokens);
  const lines = text.split(/(?<=\n)/);
  const sources = tokens.flatMap(({ level, map }) =>
    level === 0 && map ? lines.slice(...map).join("") : [],
  );
  return { sources, references: JSON.stringify(env.references) };
}

/** One block as a tree, unless it is too deep to draw. */
export function treeOf(source: string, references: string): Branch[] | undefined {
  const top: Branch[] = [];
  const open = [top];
  for (const token of parser
    .parse(source, { references: JSON.parse(references) })
    .flatMap((each) => (each.type === "inline" && each.children) || each)) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const branch: Branch = { token, children: [] };
    open.at(-1)?.push(branch);
    if (token.nesting === 1 && open.push(branch.children) > DEEPEST) return undefined;
  }
  return top;
}
