import { EventEmitter, once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, hasProgram, png, skillText, startEndpoint } from "@metier/testkit";
import { describe, expect, test } from "vitest";
import { startChat } from "./tmux.fixture.ts";

const calling = (...calls) => ({ calls });
const write = (path) => ["write_file", { path, content: "theirs\n" }];

/** A reply that the endpoint holds back until the test gives it. */
function heldReply() {
  const server = new EventEmitter();
  return [once(server, "reply").then(([reply]) => reply), (reply) => server.emit("reply", reply)];
}

describe.runIf(hasProgram("tmux"))("control of the agent in a terminal", { timeout: 180_000 }, () => {
  test("steering, undo, plan mode and a denied path", async () => {
    const user = createUser({
      project: {
        "notes.txt": "mine\n",
        ".env": "PIN=1234",
        ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(./.env)"] } }),
        ".claude/skills/executing-plans/SKILL.md": skillText("executing-plans"),
      },
    });
    const [held, give] = heldReply();
    const replies = [
      held,
      "Rewritten.",
      calling(write("notes.txt"), ["read_file", { path: "./.env" }]),
      "My plan.",
      calling(write("plan.txt")),
      "Carried out.",
    ];
    const endpoint = await startEndpoint((_, step) => replies[step]);
    const notes = () => readFileSync(join(user.project, "notes.txt"), "utf8");
    const chat = await startChat(user, { args: ["chat", "rewrite my notes"], env: endpoint.env });
    await chat.sees("Esc to interrupt");
    await chat.say("keep it short");
    await chat.sees("queued: keep it short");
    give(calling(write("notes.txt")));
    expect(await chat.settles("Rewritten.")).toMatch(/Edit notes.txt.*› keep it short.*Rewritten/s);
    expect(endpoint.requests[1].messages.slice(-2)).toMatchObject([
      { role: "tool" },
      { content: "keep it short" },
    ]);

    await chat.say("/diff");
    await chat.sees(/This session's edits.*-mine\n\+theirs/s);
    expect(notes()).toBe("theirs\n");
    await chat.say("/undo");
    await chat.sees("Restored notes.txt. What commands did is not covered.");
    expect(notes()).toBe("mine\n");

    await chat.type("/plan");
    await chat.sees("/executing-plans");
    await chat.press("Enter");
    await chat.sees("plan · openai:scripted");
    await chat.say("try again");
    expect(await chat.settles("My plan.")).toMatch(/session is read-only.*\.env is denied/s);
    expect(notes()).toBe("mine\n");
    await chat.say("/plan go");
    await chat.settles("Carried out.");
    expect(existsSync(join(user.project, "plan.txt"))).toBe(true);
    expect(JSON.stringify(endpoint.requests)).not.toContain("1234");
  });

  test("leaving auto mode during a turn counts from its next call", async () => {
    const user = createUser();
    const [held, give] = heldReply();
    const endpoint = await startEndpoint((_, step) => (step === 0 ? held : "ALLOW"));
    const chat = await startChat(user, { args: ["chat", "--auto", "go"], env: endpoint.env });
    await chat.sees("Esc to interrupt");
    await chat.say("/auto off");
    await chat.sees("Auto mode is off.");
    give(calling(["bash", { command: "touch made" }]));
    await chat.sees("→ 1  Yes, once");
    expect(endpoint.requests).toHaveLength(1);
  });

  test("Enter sends what was typed or chosen, with its files and the output of a command", async () => {
    const user = createUser({
      project: {
        "src/parser.ts": "const depth = 7;",
        ".claude/skills/shipping/SKILL.md": skillText("shipping"),
      },
    });
    writeFileSync(join(user.project, "shot.png"), png());
    const endpoint = await startEndpoint(["Seen.", "Shipped."]);
    const chat = await startChat(user, { env: endpoint.env });
    await chat.settles("openai:scripted");
    await chat.type("/ship");
    await chat.sees("→ /shipping");
    await chat.press("Enter");
    await chat.settles('There is no skill "ship"');

    await chat.say("!echo $((6 * 7))");
    await chat.settles("The model sees this");
    await chat.type("compare @shot.png and @pars");
    await chat.sees("→ src/parser.ts");
    await chat.press("Tab", "Enter");
    await chat.settles("Seen.");
    expect(endpoint.requests[0].messages[1].content).toMatchObject([
      { type: "image_url" },
      { text: expect.stringMatching(/\n42\n.*const depth = 7;.*and @src\/parser.ts$/s) },
    ]);

    await chat.say("/cost");
    await chat.sees(/Replies +1\n.*Tokens out +5\n/s);
    await chat.say("/clear");
    expect(await chat.settles("This is a new session.")).not.toContain("Seen.");
    await chat.type("/ship");
    await chat.sees("→ /shipping");
    await chat.press("Down", "Enter");
    await chat.settles("Shipped.");
    expect(endpoint.requests[1].messages).toHaveLength(2);
  });

  test("a question, a sub-agent's approval under its title, and Esc", async () => {
    const replies = [
      calling(["ask_user", { question: "Which part?", options: ["The parser", "The lexer"] }]),
      calling(["task", { description: "Lexer", prompt: "Build it." }]),
      calling(["bash", { command: "touch made" }]),
      { text: "Hm", hang: true },
    ];
    const endpoint = await startEndpoint(replies);
    const chat = await startChat(createUser(), { args: ["chat", "go"], env: endpoint.env });
    await chat.sees("→ 1  The parser");
    await chat.press("2", "Enter");
    await chat.sees(/\? Lexer › Run a command.*→ 1 {2}Yes, once/s);
    expect(endpoint.requests[1].messages.at(-1).content).toBe("The user answered: The lexer");
    await chat.press("y", "Enter");
    await chat.sees(/✓ Lexer › Run touch made.* in, 15 out/s);
    await chat.press("Escape");
    expect(await chat.settles("Interrupted.")).toContain("The user interrupted the sub-agent.");
  });
});

describe("control through pipes", () => {
  test("a line that starts with ! runs nothing", async () => {
    const user = createUser();
    const endpoint = await startEndpoint(["Noted."]);
    await user.metier([], { env: endpoint.env, input: "!touch made\n" });
    expect([endpoint.requests.length, existsSync(join(user.project, "made"))]).toEqual([1, false]);
  });

  test("a line without end is refused, after those before it", async () => {
    const endpoint = await startEndpoint(["First."]);
    const input = `one\n${"x".repeat(9 * 1024 * 1024)}`;
    const { code, stdout, stderr } = await createUser().metier([], { env: endpoint.env, input });
    expect([code, stdout, endpoint.requests.length]).toEqual([1, "First.\n", 1]);
    expect(stderr).toContain("over 8 MiB");
  });
});
