import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { noticesOf } from "../notices.mjs";
import { scratchFolder } from "../testkit/src/index.ts";
import { packages, root, dependencies as unbundled } from "../workspace.mjs";

// Licences that ask no more of an MIT product than that it ship their text.
const PERMISSIVE = /^(MIT|ISC|BSD-[23]-Clause|Apache-2\.0|BlueOak-1\.0\.0|Unlicense|OFL-1\.1)$/;
const isPermissive = (licence) =>
  licence
    .replace(/[()]/g, "")
    .split(" AND ")
    .every((each) => PERMISSIVE.test(each));

const read = (...path) => readFileSync(join(root, ...path), "utf8");
const noticesIn = (folder) =>
  read(folder, "NOTICES.md")
    .split(/^(?=## \S+ - \d)/m)
    .slice(1)
    .map((section) => /^## (?<name>\S+) - \S+(?: \((?<licence>.*?)\))?\n(?<text>.*)/s.exec(section).groups);
const built = () => ["apps/cli/dist", "apps/companion/dist", "apps/companion/dist/page"].flatMap(noticesIn);

test("the built product has a notice for every library and font that its code depends on", () => {
  const wanted = [...packages, "apps/cli", "apps/companion"]
    .flatMap((folder) => Object.keys(JSON.parse(read(folder, "package.json")).dependencies ?? {}))
    .filter((name) => !name.startsWith("@metier/") && !(name in unbundled));
  expect(built().map(({ name }) => name)).toEqual(expect.arrayContaining(wanted));
});

test("every notice has the text of a permissive licence", () => {
  const wanting = built().filter(
    ({ licence, text }) => !isPermissive(licence) || (!text.trim() && licence !== "Unlicense"),
  );
  expect(wanting.map(({ name, licence }) => `${name}: ${licence}`)).toEqual([]);
});

function noticesFor(manifest, files = {}) {
  const folder = scratchFolder({
    "node_modules/@a/b/package.json": JSON.stringify({ name: "@a/b", version: "1.0.0", ...manifest }),
    "node_modules/@a/b/vendor/c/index.js": "",
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`node_modules/@a/b/${path}`, text])),
  });
  return noticesOf(["src/main.ts", `${folder}/node_modules/@a/b/vendor/c/index.js`]);
}

test("a library's notice holds those of the code that it carries, if that is bundled", () => {
  const files = { LICENSE: "Own.", "vendor/c/license.md": "Carried.", "vendor/d/LICENSE": "Unused." };
  expect(noticesFor({ license: "ISC" }, files)).toMatch(/## @a\/b - 1.0.0 \(ISC\)\n\nOwn.\n\nCarried.\n$/);
});

test("a library with no licence file stops the build, unless it declares MIT", () => {
  expect(() => noticesFor({ license: "Apache-2.0" })).toThrow("@a/b has no licence text");
  expect(noticesFor({ license: "MIT", author: "The authors" })).toMatch(
    /The authors\n\nPermission is hereby/,
  );
});
