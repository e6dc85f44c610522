const MAX_PAGES = 200;

/** The text of a PDF, docx, xlsx or pptx file. Throws if it is not one. The libraries are large, so each loads when needed. */
export async function documentText(kind: string, bytes: Uint8Array): Promise<string> {
  if (kind === "pdf") return pdfText(bytes);
  const { officeText } = await import("./office.ts");
  return officeText(kind, bytes);
}

async function pdfText(bytes: Uint8Array): Promise<string> {
  const { getDocumentProxy } = await import("unpdf");
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    const pages: string[] = [];
    for (let number = 1; number <= Math.min(pdf.numPages, MAX_PAGES); number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
      pages.push(`[Page ${number} of ${pdf.numPages}]\n${text}`);
    }
    return pages.join("\n\n");
  } finally {
    await pdf.loadingTask.destroy();
  }
}
