import { createHash } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { skillText } from "@metier/testkit";
import { zipSync } from "fflate";
import { packTar } from "modern-tar";
import { expect, test } from "vitest";
import { OVERRIDE } from "../library.fixture.ts";
import { notes, setUp } from "./install.fixture.ts";
import { ALLOW_HTTP, SIGNED_IN, serve } from "./server.fixture.ts";

const FOLDER = "/.well-known/agent-skills";
const $schema = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])));
const file = (name, body, mode = 0o644) => ({ header: { name, size: body.length, mode }, body });
const link = (name, linkname) => ({ header: { name, type: "symlink", size: 0, linkname } });
const tar = async (...entries) => gzipSync(await packTar(entries));

/** The pages of a site that publishes these skills: text is a SKILL.md, and bytes an archive. */
function published(artifacts, changes = {}) {
  const skills = Object.entries(artifacts).map(([name, content]) => ({
    name,
    type: typeof content === "string" ? "skill-md" : "archive",
    url: `files/${name}`,
    digest: `sha256:${createHash("sha256").update(content).digest("hex")}`,
    ...changes[name],
  }));
  const files = Object.entries(artifacts).map(([name, content]) => [`${FOLDER}/files/${name}`, content]);
  return { [`${FOLDER}/index.json`]: JSON.stringify({ $schema, skills }), ...Object.fromEntries(files) };
}

async function site(pages) {
  const asked = [];
  const origin = await serve((request, response) => {
    asked.push(request.url);
    const page = pages[request.url];
    if (typeof page === "function") page(request, response);
    else response.writeHead(page ? 200 : 404).end(page);
  });
  return { ...setUp(undefined, { gitconfig: ALLOW_HTTP }), origin, asked };
}

test("a site's files and archives are installed, pinned, restored and updated", async () => {
  const pages = published({
    notes: notes(),
    pdf: zip({ "SKILL.md": skillText("pdf"), "refs\\a.md": "A.", "__MACOSX/._a": "" }),
    run: await tar(
      file("./SKILL.md", skillText("run")),
      file("./go.sh", "true", 0o755),
      link("./also.sh", "go.sh"),
    ),
  });
  const it = await site(pages);
  await it.install({ all: true }, it.origin);
  expect([it.skill("pdf/refs/a.md"), it.skill("run/also.sh"), it.has("pdf/__MACOSX")]).toEqual([
    "A.",
    "true",
    false,
  ]);
  expect(statSync(join(it.project, ".agents/skills/run/go.sh")).mode & 0o100).toBe(0o100);
  expect(it.lock().notes).toMatchObject({ source: `${it.origin}${FOLDER}/index.json`, subpath: "notes" });

  rmSync(join(it.project, ".agents/skills/pdf"), { recursive: true });
  it.asked.length = 0;
  await it.sync();
  expect([it.has("pdf"), it.asked]).toEqual([true, [`${FOLDER}/index.json`, `${FOLDER}/files/pdf`]]);
  Object.assign(pages, published({ notes: notes("Two.") }));
  expect((await it.update()).codes).toEqual(["not-in-source", "not-in-source"]);
  expect([it.skill(), it.quarantines()]).toEqual([notes("Two."), []]);
});

test("the first version of the index is read too, below a path, and by a skill's own address", async () => {
  const it = await site({
    "/docs/.well-known/agent-skills/index.json": "<!doctype html>",
    "/docs/.well-known/skills/index.json": JSON.stringify({
      skills: [{ name: "notes", files: ["SKILL.md", "a b.md"] }],
    }),
    "/docs/.well-known/skills/notes/SKILL.md": notes(),
    "/docs/.well-known/skills/notes/a%20b.md": "A.",
  });
  await it.install({}, `${it.origin}/docs/`);
  expect(it.skill("notes/a b.md")).toBe("A.");
  expect((await it.installer.fetch(`${it.origin}/docs/.well-known/skills/notes/SKILL.md`)).picked).toEqual([
    "notes",
  ]);
  await expect(it.installer.fetch(it.origin)).rejects.toThrow("publishes no skills");
});

test("a skill that is not as listed, unsafe or too large is named, and costs no other", async () => {
  const main = file("SKILL.md", skillText("any"));
  const it = await site(
    published(
      {
        notes: notes(),
        blocked: skillText("blocked", "Bad.", OVERRIDE),
        changed: notes(),
        climbs: zip({ "SKILL.md": notes(), "../../x": "X." }),
        through: await tar(main, link("out", ".."), file("out/x", "X.")),
        huge: gzipSync(Buffer.alloc(41 * 1024 * 1024)),
        junk: Buffer.from("junk"),
        lost: notes(),
        newer: notes(),
        plain: notes(),
      },
      {
        changed: { digest: `sha256:${"0".repeat(64)}` },
        lost: { url: "/nowhere" },
        newer: { type: "bundle" },
        plain: { url: "data:,hello" },
      },
    ),
  );
  const { skipped } = await it.install({ all: true }, it.origin);
  const causes = {
    blocked: "gate",
    changed: "digest",
    climbs: "leaves",
    through: "EEXIST",
    huge: "more than",
    junk: "neither",
    lost: "has no",
    newer: "type",
    plain: "HTTPS",
  };
  expect(Object.fromEntries(skipped.map(({ id, message }) => [id, message]))).toEqual(
    Object.fromEntries(Object.entries(causes).map(([id, cause]) => [id, expect.stringContaining(cause)])),
  );
  expect(Object.keys(it.lock())).toEqual(["notes"]);
  expect(JSON.stringify(skipped)).not.toContain("quarantine");
});

test("a sign-in is sent and not kept; a refusal, a stall and an unknown version each say so", async () => {
  const pages = published({ notes: notes() });
  const [path, index] = Object.entries(pages)[0];
  const it = await site(pages);
  const fetch = (options) => it.installer.fetch(`${it.origin}${FOLDER}`, options);
  pages[path] = ({ headers }, response) =>
    response.writeHead(headers.authorization === SIGNED_IN ? 200 : 401).end(index);
  await expect(fetch()).rejects.toThrow("answered 401");
  await it.install({}, it.origin.replace("//", "//me:hunter2pass@"));
  expect(it.lockText()).not.toContain("hunter2");
  pages[path] = (_, response) => response.write("{");
  await expect(fetch({ idleTimeoutMs: 200 })).rejects.toThrow("silent");
  pages[path] = index.replace("0.2.0", "1.0.0");
  await expect(fetch()).rejects.toThrow("versions 0.1 and 0.2");
});
