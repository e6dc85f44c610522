import { once } from "node:events";
import { createServer } from "node:http";
import { hasProgram, skillText } from "@metier/testkit";
import { expect, onTestFinished, test } from "vitest";
import { calling, say, setUp } from "./runtime.fixture.ts";

const SERVER = `require("node:http")
  .createServer((request, response) => {
    console.log("GET", request.url);
    response.writeHead(200, { "content-type": "text/html" }).end("<h1>Shop</h1>");
  })
  .listen(0, "127.0.0.1", function () {
    require("node:fs").writeFileSync(process.env.TMPDIR + "/port", String(this.address().port));
    console.log("listening");
  });`;

const SCREENSHOT = `until test -s "$TMPDIR/port"; do sleep 0.1; done
chromium --headless --no-sandbox --disable-gpu --user-data-dir="$TMPDIR/profile" --window-size=640,480 \\
  --screenshot="$TMPDIR/shot.png" "http://127.0.0.1:$(cat "$TMPDIR/port")/shop"`;

const toolsOf = (request) => request.tools.map(({ name }) => name);

test("a skill fetches a page, once its host is approved", async () => {
  const site = createServer((_, response) =>
    response
      .writeHead(200, { "content-type": "text/html" })
      .end("<h1>Notes</h1><p>Version <b>4.2</b> is out."),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => site.close().closeAllConnections());
  const host = `127.0.0.1:${site.address().port}`;
  const questions = [];
  const { session, model } = await setUp({
    project: {
      ".claude/skills/release-notes/SKILL.md": skillText(
        "release-notes",
        "Says what is new.",
        `Use WebFetch on http://${host}/notes.`,
      ),
    },
    approve: ({ grants }) => questions.push(grants) > 0,
    script: [
      calling(["skill", { name: "release-notes" }]),
      calling(["web_fetch", { url: `http://${host}/notes` }]),
      "4.2",
    ],
  });
  await say(session, "What is new?");
  expect(questions).toEqual([[`web_fetch(${host})`]]);
  expect(toolsOf(model.requests[1])).toContain("web_fetch");
  expect(model.requests[2].messages.at(-1)).toMatchObject({
    content: expect.stringContaining("# Notes\n\nVersion **4.2** is out."),
    external: true,
  });
});

test.runIf(hasProgram("chromium") && hasProgram("bwrap"))(
  "a skill starts a server, and looks at its screenshot",
  async () => {
    const folder = ".agents/skills/look";
    const { session, model } = await setUp({
      project: {
        "server.cjs": SERVER,
        [`${folder}/SKILL.md`]: skillText(
          "look",
          "Checks a page by eye.",
          "Start the server, run shot.sh, and look.",
        ),
        [`${folder}/shot.sh`]: SCREENSHOT,
      },
      approve: () => true,
      script: [
        calling(["skill", { name: "look" }]),
        calling(["bash", { command: "node server.cjs", background: true }]),
        calling(["bash", { command: `bash ${folder}/shot.sh` }]),
        calling(["read_file", { path: "/tmp/shot.png" }]),
        calling(["bash_job", { id: 1, stop: true }]),
        "The shop is up.",
      ],
    });
    const { results, end } = await say(session, "Does the shop look right?");
    expect(model.requests.slice(1, 3).map((request) => toolsOf(request).includes("bash_job"))).toEqual([
      false,
      true,
    ]);
    expect(model.requests[4].messages.at(-1).images).toMatchObject([{ mediaType: "image/png", width: 640 }]);
    expect(results.at(-1)).toMatch(/GET \/shop.*Job 1 was stopped/s);
    expect(end.answer).toBe("The shop is up.");
  },
);
