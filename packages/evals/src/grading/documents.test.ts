import { scratchFolder } from "@metier/testkit";
import { strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { readOutput } from "./outputs.ts";

const NAMESPACES = 'xmlns="urn:x" xmlns:w="urn:w" xmlns:r="urn:r"';
const xml = (inner) => strToU8(`<root ${NAMESPACES}>${inner}</root>`);
const links = (...pairs) =>
  xml(
    pairs
      .map(([type, path], id) => `<Relationship Id="${id}" Type="urn:x/${type}" Target="${path}"/>`)
      .join(""),
  );
const office = (main, parts = {}) =>
  zipSync({ "_rels/.rels": links(["officeDocument", "a/main.xml"]), "a/main.xml": xml(main), ...parts });
const paragraph = (...runs) => `<p>${runs.map((text) => `<r><t>${text}</t></r>`).join("")}</p>`;
const read = (name, bytes) => readOutput(scratchFolder({ [name]: bytes }), name);

it("reads a docx, with its headings and tables", async () => {
  const heading = '<p><pPr><pStyle w:val="Heading2"/></pPr><r><t>Tea</t></r></p>';
  const table = `<tbl><tr><tc>${paragraph("a")}</tc><tc>${paragraph("b")}</tc></tr></tbl>`;
  expect(await read("a.DOCX", office(heading + paragraph("Caf", "é &amp; co") + table))).toEqual({
    text: "## Tea\nCafé & co\n| a | b |",
  });
});

it("reads an xlsx, with shared strings and formulas", async () => {
  const bytes = office('<sheet name="Sales" r:id="0"/>', {
    "a/_rels/main.xml.rels": links(["worksheet", "/a/one.xml"], ["sharedStrings", "strings.xml"]),
    "a/one.xml": xml('<row><c r="A1" t="s"><v>0</v></c><c r="B1"><f>1+2</f><v>3</v></c></row>'),
    "a/strings.xml": xml("<si><t>Total</t></si>"),
  });
  expect(await read("a.xlsx", bytes)).toEqual({ text: "[Sheet Sales]\nA1: Total | B1: 3 (=1+2)" });
});

it("reads a pptx in the order of its slides", async () => {
  const bytes = office('<sldId r:id="1"/><sldId r:id="0"/>', {
    "a/_rels/main.xml.rels": links(["slide", "1.xml"], ["slide", "2.xml"]),
    "a/1.xml": xml(paragraph("Last")),
    "a/2.xml": xml(paragraph("First")),
  });
  expect(await read("a.pptx", bytes)).toEqual({ text: "[Slide 1]\nFirst\n\n[Slide 2]\nLast\n" });
});

it("reads a PDF", async () => {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
    "<</Length 35>>\nstream\nBT /F 12 Tf 20 100 Td (Hello) Tj ET\nendstream",
  ];
  const pdf = `%PDF-1.4\n${objects.map((body, index) => `${index + 1} 0 obj\n${body}\nendobj\n`).join("")}trailer<</Root 1 0 R>>`;
  expect(await read("a.pdf", pdf)).toEqual({ text: "[Page 1 of 1]\nHello" });
});

it.for(["pdf", "docx"])("says that plain text is no %s", async (kind) => {
  expect((await read(`a.${kind}`, "# Notes")).problem).toContain(`is not a readable ${kind} file`);
});
