// How the demo prints. Nothing here is Metier's.
import { styleText } from "node:util";

let steps = 0;
const paint = (style, text) =>
  process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text;

export function step(title, command) {
  console.log(`\n${paint("bold", `${++steps}. ${title}`)}${command ? paint("dim", `  (${command})`) : ""}`);
}

export function show(label, text) {
  console.log(`   ${paint("dim", label.padEnd(10))}${text.trim().replaceAll("\n", `\n${" ".repeat(13)}`)}`);
}

export function showVerdict({ against, baseline, candidate, recommendation, reasons, repeats, maxRepeats }) {
  const percent = ({ score }) => `${Math.round(score * 100)}% of the criteria hold`;
  show(
    "baseline",
    `${percent(baseline)} ${against.kind === "version" ? `with version ${against.version}` : "without the skill"}`,
  );
  show("candidate", `${percent(candidate)}, in ${candidate.runs} runs`);
  if (repeats < maxRepeats) show("rounds", `${repeats} of at most ${maxRepeats} settled it`);
  show(
    "verdict",
    `${paint(recommendation === "promote" ? "green" : "red", recommendation)}. ${reasons.join("\n")}`,
  );
}

export function showImprovement({ working, heldOut, rounds, outcome, reasons }) {
  show("cases", `${working.cases} to work on, and ${heldOut.cases} that the editor never sees`);
  for (const { round, edits, reason } of rounds)
    show(`round ${round}`, `"${edits[0].new.trim()}" ${reason ? `is dropped. ${reason}` : "is kept."}`);
  show("outcome", `${paint("green", outcome)}. ${reasons[0]}`);
}
