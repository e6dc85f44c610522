import { join } from "node:path";
import { messageText } from "@metier/core";
import { createUser, skillText } from "@metier/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";
import { stepsOf } from "./steps.ts";

const setDay = (day) => vi.setSystemTime(new Date(`${day}T23:30:00`));
const textOf = ({ messages }) => messages.map(messageText).join("\n");

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test.each(["system", "tool"])(
  "sends the same system prompt and tools from any folder on any day, with the catalog in the %s",
  async (placement) => {
    const files = {
      home: { ".metier/AGENTS.md": "My rule.", ".agents/skills/mine/SKILL.md": skillText("mine") },
      project: { "AGENTS.md": "Our rule.", ".agents/skills/pdf/SKILL.md": skillText("pdf"), "app/a.txt": "" },
    };
    const prompts = [];
    for (const [day, folder] of [
      ["2031-03-04", ""],
      ["2032-05-06", "app"],
    ]) {
      setDay(day);
      const user = createUser(files);
      const cwd = join(user.project, folder);
      const { session, model } = await setUp({ user, cwd, settings: { skills: { placement } } });
      await say(session, "hello");
      const [{ system, tools, messages }] = model.requests;
      prompts.push(JSON.stringify({ system, tools }));
      for (const line of [`Working folder: ${cwd}\n`, `${user.project}\n`, `Date: ${day}\n`])
        expect(messageText(messages[0])).toContain(line);
    }
    expect(prompts[0]).toMatch(/My rule.*Our rule.*- pdf:.*- mine:/);
    expect(prompts[1]).toBe(prompts[0]);
  },
);

test("tells the user's own date, once a day, and shows a host only what the user typed", async () => {
  vi.stubEnv("TZ", "America/Los_Angeles");
  const { session, model } = await setUp();
  setDay("2031-03-04");
  await say(session, "one");
  await say(session, "two");
  setDay("2031-03-05");
  await say(session, "three");
  expect(textOf(model.requests[2]).match(/Date: .*/g)).toEqual(["Date: 2031-03-04", "Date: 2031-03-05"]);
  const typed = stepsOf(session.transcript).filter(({ kind }) => kind === "user");
  expect(typed.map(({ text }) => text)).toEqual(["one", "two", "three"]);
});

test("tells the new folder after a resume, leaving the earlier messages as they were sent", async () => {
  const first = await setUp({ project: { "app/a.txt": "" } });
  await say(first.session, "one");
  const cwd = join(first.user.project, "app");
  const { runtime, model } = await setUp({ user: first.user, cwd });
  await say(await runtime.sessions.resume(), "two");
  const [{ messages }] = model.requests;
  expect(messageText(messages[0])).toBe(messageText(first.model.requests[0].messages[0]));
  expect(messageText(messages.at(-1))).toContain(`Working folder: ${cwd}\n`);
});

test("keeps folder and date through every compaction, however full the window is", async () => {
  const reads = Array.from({ length: 6 }, () => calling(["read_file", { path: "a.txt" }]));
  const { session, model, user } = await setUp({
    project: { "a.txt": "a line of a long file\n".repeat(2_000) },
    contextWindow: 4_096,
    script: ({ tools }) => (tools.length === 0 ? "A summary." : (reads.pop() ?? "ok")),
  });
  const { events } = await say(session, "go");
  expect(events.filter(({ type }) => type === "compaction").length).toBeGreaterThan(1);
  await session.compact();
  await say(session, "again");
  for (const request of model.requests.filter(({ tools }) => tools.length > 0))
    expect(textOf(request).match(/Working folder: .*\nDate: /g)).toEqual([
      `Working folder: ${user.project}\nDate: `,
    ]);
});

test("tells no folder to the model of a host that has its own system prompt", async () => {
  const { session, model } = await setUp({ systemPrompt: "You serve a shop." });
  await say(session, "hello");
  expect(textOf(model.requests[0])).toBe("hello");
});
