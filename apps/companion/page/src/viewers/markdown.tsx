import { ImageOff, Square, SquareCheck } from "lucide-react";
import { createElement, Fragment, memo, type ReactNode, useDeferredValue, useMemo } from "react";
import { Scroll } from "../ui/pane.tsx";
import { CodeBlock } from "./code-block.tsx";
import styles from "./markdown.module.css";
import { MarkdownLink } from "./markdown-link.tsx";
import { type Branch, blocksOf, treeOf } from "./markdown-tree.ts";

const TASK = /^\[([ x])\] /i;

/** Markdown from a skill or a model. Its HTML stays text, and no image is loaded. */
export const Markdown = memo(function Markdown({ text: latest }: { text: string }): ReactNode {
  // A long answer is parsed as often as the page has time for, not once for each piece that arrives.
  const text = useDeferredValue(latest);
  const blocks = useMemo(() => blocksOf(text), [text]);
  if (!blocks) return <p className="lines">{text}</p>;
  return (
    <div className={styles.markdown}>
      {blocks.sources.map((source, index) => (
        <Block key={index} source={source} references={blocks.references} />
      ))}
    </div>
  );
});

/** As an answer grows, only its last block is drawn again. */
const Block = memo(function Block({ source, references }: { source: string; references: string }): ReactNode {
  const tree = treeOf(source, references);
  return tree ? drawAll(tree) : <p className="lines">{source}</p>;
});

function drawAll(branches: Branch[], inItem = false): ReactNode {
  return branches.map((branch, index) => (
    <Fragment key={index}>{draw(branch, inItem && index === 0)}</Fragment>
  ));
}

/** Only the parser names an element, and no attribute is taken from the text but those written out here. */
function draw({ token, children }: Branch, startsItem: boolean): ReactNode {
  const { type, tag, content, hidden } = token;
  const attribute = (name: string): string => String(token.attrGet(name) ?? "");
  const inside = drawAll(children, startsItem || tag === "li");
  switch (type) {
    case "text":
      return startsItem ? withTaskBox(content) : content;
    case "softbreak":
      return "\n";
    case "code_inline":
      return <code>{content}</code>;
    case "code_block":
    case "fence":
      return <CodeBlock text={content} />;
    case "link_open":
      return <MarkdownLink href={attribute("href")}>{inside}</MarkdownLink>;
    case "image":
      return (
        <span className={styles.image} title={`Not loaded: ${attribute("src")}`}>
          <ImageOff /> {content || "Image"}
        </span>
      );
    case "ordered_list_open":
      return <ol start={Number(attribute("start") || 1)}>{inside}</ol>;
    case "table_open":
      return (
        <Scroll label="Table">
          <table>{inside}</table>
        </Scroll>
      );
    default:
      // The paragraphs of a tight list are hidden.
      return hidden ? inside : createElement(tag, null, children.length > 0 ? inside : undefined);
  }
}

function withTaskBox(text: string): ReactNode {
  const mark = TASK.exec(text)?.[1];
  if (!mark) return text;
  return (
    <>
      {mark === " " ? <Square role="img" aria-label="To do" /> : <SquareCheck role="img" aria-label="Done" />}
      {text.replace(TASK, " ")}
    </>
  );
}
