import { stripVTControlCharacters } from "node:util";
import { MetierError, type SessionCommand } from "@metier/sdk";
import { renderPreview } from "../terminal/preview.ts";
import { plain } from "../terminal/text.ts";
import type { Chat } from "./chat.ts";
import { note } from "./entries.ts";

export async function switchAuto(chat: Chat, argument: string): Promise<void> {
  if (!/^(?:on|off)?$/i.test(argument))
    throw new MetierError("bad-command", "Say /auto, /auto on or /auto off.");
  const session = await chat.session();
  if (!session) return;
  session.auto = argument ? argument.toLowerCase() === "on" : !session.auto;
  const effect = session.auto ? "on: plainly harmless calls run unasked, and any doubt still asks" : "off";
  chat.view.print(note(`Auto mode is ${effect}.`));
}

/** Runs one of the commands that the sdk has for every host. */
export async function control(chat: Chat, command: SessionCommand): Promise<void> {
  const session = await chat.session();
  if (!session) return;
  const { summary, blocks = [], send } = await command.run(session);
  if (blocks.length > 0) chat.view.print({ kind: "plan", text: renderPreview({ summary, blocks }) });
  else chat.view.print(note(summary));
  if (send) await chat.send(send);
}

/** `!command`: the user's own, so it is neither asked about nor confined. */
export async function runCommand(chat: Chat, command: string): Promise<void> {
  const session = await chat.session();
  await chat.work("Running", async (signal) => {
    if (!session) return;
    const { output, exitCode } = await session.runCommand(command, { signal });
    if (output.trim())
      chat.view.print({ kind: "plan", text: plain(stripVTControlCharacters(output).trimEnd()) });
    const ending = exitCode === 0 ? "" : `Exit code ${exitCode}. `;
    chat.view.print(note(`${ending}The model sees this with your next message.`));
  });
}
