// Fails if the top folders and files of any src/ import each other in a cycle: node scripts/import-cycles.mjs [src…]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { root } from "./workspace.mjs";

const SOURCE = /\.(?:[cm]?[jt]sx?|css)$/;
// A test may import the whole of its package.
const TEST = /\.(?:test|fixture)\./;
// Static, type-only, dynamic and bare imports, and re-exports. Bundlers' own graphs lack the type-only ones.
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*["'`](\.{1,2}\/[^"'`]+)["'`]/g;

const named = process.argv.slice(2).map((folder) => resolve(folder));
for (const src of named.length > 0 ? named : sourceFolders()) {
  for (const cycle of cyclesIn(importGraph(src))) {
    console.error(`Import cycle in ${relative(root, src)}:\n${cycle.map((step) => `  ${step}\n`).join("")}`);
    process.exitCode = 1;
  }
}

function sourceFolders() {
  return ["packages", "apps", "scripts"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
    .flatMap((folder) => [join(folder, "src"), join(folder, "page/src")])
    .filter((src) => existsSync(src));
}

/** For each top folder or file, the others that it imports, each with one import that shows it. */
function importGraph(src) {
  const graph = new Map();
  for (const file of readdirSync(src, { recursive: true }).sort()) {
    if (!SOURCE.test(file) || TEST.test(file)) continue;
    const [from] = file.split(sep);
    if (!graph.has(from)) graph.set(from, new Map());
    for (const [, specifier] of readFileSync(join(src, file), "utf8").matchAll(RELATIVE_IMPORT)) {
      const target = relative(src, resolve(src, dirname(file), specifier));
      const [to] = target.split(sep);
      if (to !== from) graph.get(from).set(to, `${file} imports ${target}`);
    }
  }
  return graph;
}

/** The shortest cycle through each node that is on one, each cycle once. */
function cyclesIn(graph) {
  const cycles = new Map();
  for (const start of graph.keys()) {
    // A map visits what is added while it is walked, which makes this a breadth-first search.
    const paths = new Map([[start, []]]);
    for (const [node, path] of paths) {
      const imports = graph.get(node) ?? new Map();
      if (imports.has(start)) {
        const cycle = [...path, imports.get(start)];
        cycles.set(cycle.toSorted().join(), cycle);
        break;
      }
      for (const [next, step] of imports) if (!paths.has(next)) paths.set(next, [...path, step]);
    }
  }
  return cycles.values();
}
