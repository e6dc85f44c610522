import { posix } from "node:path";
import { DOMParser, type Element } from "@xmldom/xmldom";
import { strFromU8, unzipSync } from "fflate";

const MAX_XML_BYTES = 24 * 1024 * 1024;

/** Parses one XML part of an Office file, by its path in the archive. */
type Parts = (path: string) => Element | undefined;

/** The text of a docx, xlsx or pptx file, with its tables, sheets, formulas, slides and notes marked. */
export function officeText(kind: string, bytes: Uint8Array): string {
  const parts = openParts(bytes);
  const main = linksOf(parts, "").find(({ type }) => type === "officeDocument")?.path ?? "";
  const root = parts(main);
  if (!root) throw new Error("it has no main part");
  const links = linksOf(parts, main);
  const linked = (element: Element): string =>
    links.find(({ id }) => id === element.getAttribute("r:id"))?.path ?? "";
  const textOfParts = (from: Link[], types: RegExp): string[] =>
    from.filter(({ type }) => types.test(type)).map(({ path }) => textOf(parts(path)));

  if (kind === "docx")
    return [textOf(root), ...textOfParts(links, /^(header|footer|footnotes|endnotes|comments)$/)]
      .join("\n")
      .trim();
  if (kind === "pptx")
    return elements(root, "sldId")
      .map((slide, index) => {
        const notes = textOfParts(linksOf(parts, linked(slide)), /^notesSlide$/).map(
          (text) => `[Notes]\n${text}`,
        );
        return `[Slide ${index + 1}]\n${textOf(parts(linked(slide)))}${notes.join("")}`;
      })
      .join("\n");
  const strings = elements(parts(links.find(({ type }) => type === "sharedStrings")?.path ?? ""), "si").map(
    textOf,
  );
  return elements(root, "sheet")
    .map((sheet) => `[Sheet ${sheet.getAttribute("name")}]\n${sheetText(parts(linked(sheet)), strings)}`)
    .join("\n\n");
}

function openParts(bytes: Uint8Array): Parts {
  let total = 0;
  const files = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      total += originalSize;
      if (total > MAX_XML_BYTES) throw new Error("it unpacks to more than 24 MiB of text");
      return true;
    },
  });
  const parser = new DOMParser({ onError: () => {} });
  return (path) => {
    const file = Object.hasOwn(files, path) ? files[path] : undefined;
    return (file && parser.parseFromString(strFromU8(file), "text/xml").documentElement) ?? undefined;
  };
}

type Link = { id: string | null; type: string; path: string };

function linksOf(parts: Parts, path: string): Link[] {
  const folder = posix.dirname(path);
  return elements(parts(posix.join(folder, "_rels", `${posix.basename(path)}.rels`)), "Relationship").map(
    (link) => ({
      id: link.getAttribute("Id"),
      type: posix.basename(link.getAttribute("Type") ?? ""),
      path: posix.resolve("/", folder, link.getAttribute("Target") ?? "").slice(1),
    }),
  );
}

/** Word, PowerPoint and Excel give text, paragraphs and tables the same local names. */
function textOf(element: Element | undefined): string {
  if (!element) return "";
  const inner = (): string[] => [...element.children].map(textOf);
  switch (element.localName) {
    case "t":
      return element.textContent ?? "";
    case "p":
      return `${inner().join("")}\n`;
    case "br":
      return "\n";
    case "tab":
      return "\t";
    case "tr":
      return `| ${elements(element, "tc")
        .filter((cell) => cell.parentNode === element)
        .map((cell) => textOf(cell).trim())
        .join(" | ")} |\n`;
    case "pPr": {
      const level = /^heading(\d)$/i.exec(elements(element, "pStyle")[0]?.getAttribute("w:val") ?? "")?.[1];
      return level ? `${"#".repeat(Number(level))} ` : "";
    }
    // The same text once more, for programs that cannot draw a text box.
    case "Fallback":
      return "";
    default:
      return inner().join("");
  }
}

function sheetText(sheet: Element | undefined, strings: readonly string[]): string {
  const cellText = (cell: Element): string[] => {
    const [stored, formula] = ["v", "f"].map((name) => elements(cell, name)[0]?.textContent);
    const type = cell.getAttribute("t");
    const value =
      type === "s" ? strings[Number(stored)] : type === "b" ? String(stored === "1") : stored || textOf(cell);
    const shown = [value, formula && `(=${formula})`].filter(Boolean).join(" ");
    return shown ? [`${cell.getAttribute("r") ?? ""}: ${shown}`] : [];
  };
  return elements(sheet, "row")
    .map((row) => elements(row, "c").flatMap(cellText).join(" | "))
    .filter(Boolean)
    .join("\n");
}

function elements(parent: Element | undefined, localName: string): Element[] {
  return parent ? [...parent.getElementsByTagNameNS("*", localName)] : [];
}
