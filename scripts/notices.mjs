// The licence notices of the libraries in a bundle, in the form that Vite gives those of the companion's page.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./workspace.mjs";

const IN_LIBRARY = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/(.*)$/;
const NOTICE = /^(licen[cs]e|notice|copying)(-\w+)?(\.md|\.txt)?$/i;

/** Code that a library has compiled into its own, without that code's notice. */
const COMPILED_IN = {
  unpdf:
    "It includes PDF.js, Copyright Mozilla Foundation, under the Apache License, Version 2.0, whose text is in this file under openai.",
};

/** `inputs` are the files that a bundler says it took code from. */
export function noticesOf(inputs) {
  // A library may carry another's code in a folder of its own, so every folder above an input is looked in.
  const libraries = new Map();
  for (const [, library, path] of inputs.map((input) => IN_LIBRARY.exec(input)).filter(Boolean)) {
    const folders = path.split("/").map((_, depth, steps) => join(library, ...steps.slice(0, depth)));
    libraries.set(library, new Set([...(libraries.get(library) ?? []), ...folders]));
  }
  const sections = [...libraries].map(([library, folders]) => sectionOf(library, [...folders].sort()));
  return `# Licences of the bundled libraries\n\n${[...new Set(sections)].sort().join("\n\n")}\n`;
}

function sectionOf(library, folders) {
  const manifest = JSON.parse(readFileSync(join(library, "package.json"), "utf8"));
  const texts = folders.flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && NOTICE.test(entry.name))
      .map(({ name }) => readFileSync(join(folder, name), "utf8").trim()),
  );
  const heading = `## ${manifest.name} - ${manifest.version} (${manifest.license})`;
  return [
    heading,
    ...(texts.length > 0 ? texts : [declaredTerms(manifest)]),
    ...[COMPILED_IN[manifest.name] ?? []].flat(),
  ].join("\n\n");
}

/** For a library that names the MIT licence and leaves its text out. */
function declaredTerms({ name, license, author, repository }) {
  if (license !== "MIT") throw new Error(`${name} has no licence text to ship with it. Do not bundle it.`);
  const origin = [author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(", ");
  const [terms] = /^Permission is hereby granted.*/ms.exec(readFileSync(join(root, "LICENSE"), "utf8"));
  return `This library has no licence file. Its manifest declares these terms, and its origin as: ${origin}\n\n${terms.trim()}`;
}
