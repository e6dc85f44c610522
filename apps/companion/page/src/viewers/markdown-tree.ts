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

/** Markdown as a tree, unless it is too long or too deep to draw. */
export function treeOf(text: string): Branch[] | undefined {
  if (text.length > LONGEST) return undefined;
  const top: Branch[] = [];
  const open = [top];
  for (const token of parser
    .parse(text.replace(/^\uFEFF/, ""), {})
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
