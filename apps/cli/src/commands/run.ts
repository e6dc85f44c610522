import { fstatSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Command } from "@commander-js/extra-typings";
import { mentionedFiles, type SessionEvent } from "@metier/sdk";
import { Meter } from "../chat/meter.ts";
import { interruption, libraryCommand, withRuntime, wrongCall } from "../command.ts";
import { openSession, withSessionFlags } from "../session-flags.ts";
import { printError, printJson, printNote, printWarning } from "../terminal/output.ts";
import { problemsLine, retryLine, skillLine } from "../terminal/overview.ts";
import { progress } from "../terminal/progress.ts";
import { oneLine, plain } from "../terminal/text.ts";

const MAX_INPUT = 8 * 1024 * 1024;

const EXAMPLES = [
  'metier run "explain this repository"',
  "metier run \"make the tests pass\" --allow edit_file --allow 'bash(npm test:*)'",
  'git diff | metier run "/skill code-review" -',
];

export function register(program: Command): void {
  withSessionFlags(
    libraryCommand(program, "run", "do one task with nobody present, and print the answer", ...EXAMPLES),
  )
    .argument("[prompt...]", "the task; stdin is read if there is none, or in place of -")
    .action((words, flags) =>
      withRuntime(flags, async (runtime) => {
        const prompt = await readPrompt(words);
        const session = await openSession(runtime, flags);
        if (flags.json) printJson({ type: "session", id: session.id, model: session.model.id }, 0);
        const indexing = progress();
        const events = session.send(prompt, {
          signal: interruption(),
          // Piped text is data, so only the arguments attach files.
          files: mentionedFiles(words.join(" "), process.cwd()),
          onProgress: ({ done, total }) =>
            done < total ? indexing.update(`Indexing skills: ${done} of ${total}`) : indexing.done(),
        });
        const meter = new Meter();
        let warned = false;
        for await (const event of events) {
          // Asked once the turn has read the library, so that a large one is not read twice.
          const problems = !warned && problemsLine(await session.overview());
          if (problems) printWarning(problems);
          warned = true;
          meter.count(event);
          if (flags.json) printJson(event, 0);
          else narrate(event);
          if (event.type === "end" && event.reason !== "done") process.exitCode = 1;
        }
        if (!flags.json && (meter.hasCached || meter.hasSubagents)) printNote(`· Tokens: ${meter.usage}`);
      }),
    );
}

// A script's stdin may stay open for ever, so it is read only when it is asked for.
async function readPrompt(words: string[]): Promise<string> {
  const typed = words.filter((word) => word !== "-").join(" ");
  const wantsInput = words.includes("-") || (words.length === 0 && !process.stdin.isTTY);
  if (!wantsInput && typed && fstatSync(0).isFIFO())
    printNote("Not reading stdin: add - to the arguments for that.");
  const prompt = [typed, wantsInput ? await text(boundedInput()) : ""].join("\n\n").trim();
  if (!prompt) throw wrongCall('Give a task, as in: metier run "explain this repository"');
  return prompt;
}

async function* boundedInput(): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_INPUT)
      throw wrongCall("The input is over 8 MiB. Save it as a file, and name that in the task.");
    yield chunk;
  }
}

/** `by` names the sub-agent whose event it is. */
function narrate(event: SessionEvent, by = ""): void {
  switch (event.type) {
    case "subagent":
      if (event.event.type !== "end") narrate(event.event, `${event.title} › `);
      break;
    case "tool-start":
      if (event.name !== "skill") printNote(`· ${by}${oneLine(event.preview.summary)}`);
      break;
    case "tool-end":
      if (event.denied) printWarning(`${by}${event.name}: ${event.result.content}`);
      else if (event.result.isError)
        printNote(`  ${by}${event.name}: ${oneLine(event.result.content).slice(0, 200)}`);
      break;
    case "skill":
      printNote(`· ${by}${skillLine(event)}`);
      break;
    case "retry":
      printWarning(by + retryLine(event));
      break;
    case "warning":
      printWarning(by + event.message);
      break;
    case "compaction":
      printNote(`· ${by}Compacted the context from about ${event.before} to ${event.after} tokens`);
      break;
    case "end":
      if (event.answer.trim()) process.stdout.write(`${plain(event.answer.trim())}\n`);
      if (event.reason === "error") printError(event.error.message);
      if (event.reason === "aborted") printError('Interrupted. To resume: metier run --continue "go on"');
      break;
    case "text":
    case "reasoning":
    case "reply":
      break;
  }
}
