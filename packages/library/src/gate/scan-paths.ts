import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { MetierError } from "@metier/core";
import { type Diagnostic, findSkills, readSkillFiles, type Skill } from "@metier/skills";
import type { Gate, SkillScan } from "./gate.ts";
import { scanFiles } from "./scan.ts";

/** Scans every skill at or below these paths, which start at `cwd`. */
export async function scanPaths(
  cwd: string,
  ...[paths, { onProgress, signal } = {}]: Parameters<Gate["scan"]>
): ReturnType<Gate["scan"]> {
  const shapes = new Map<string, Skill["shape"]>();
  const diagnostics: Diagnostic[] = [];
  for (const target of paths.map((path) => resolve(cwd, path))) {
    if (!existsSync(target))
      throw new MetierError(
        "not-found",
        `${target} does not exist. Name a skill, or a folder that holds some.`,
      );
    const found = findSkills(target);
    for (const { path, shape } of found.skills) shapes.set(path, shape);
    if (isFile(target) && !shapes.has(target)) shapes.set(target, shapeOf(target));
    for (const diagnostic of found.diagnostics) {
      const { path, severity } = diagnostic;
      if (!isFile(path)) diagnostics.push(diagnostic);
      // Another agent may load what Metier cannot, so a broken file is no way round the gate.
      else if (severity === "error" || shapeOf(path) !== "card")
        shapes.set(path, shapes.get(path) ?? shapeOf(path));
    }
  }

  const skills: SkillScan[] = [];
  for (const [path, shape] of shapes) {
    signal?.throwIfAborted();
    skills.push({ path, ...(await scanFiles(readSkillFiles({ path, shape }))) });
    onProgress?.(skills.length, shapes.size);
  }
  return { skills, diagnostics };
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function shapeOf(path: string): Skill["shape"] {
  const name = basename(path).toLowerCase();
  if (name === "skill.md") return "folder";
  return name === "_index.md" ? "domain" : "card";
}
