import { clipMiddle, type Message } from "@metier/core";
import type { Arm, CaseReport, RunRecord, RunResult } from "@metier/evals";
import type { Verdict } from "../types.ts";
import { html, type Markup } from "./markup.ts";
import {
  criterionRows,
  isMeasured,
  methodOf,
  NOTHING_VERIFIED,
  notesOf,
  percent,
  points,
  type Result,
  type Rows,
  recommendationOf,
  summaryRows,
  TITLE,
  totalRows,
} from "./outline.ts";
import { STYLE } from "./style.ts";

const LONGEST_PASSAGE = 8_000;

/** A result, and the runs of each of its cases in their order. */
export interface Section {
  result: Result;
  transcripts: RunRecord[][];
}

/** One page with the chart and the transcripts. It has no script, and its policy lets it load nothing. */
export function htmlReport(sections: readonly Section[]): string {
  const results = sections.map(({ result }) => result);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${TITLE}</title>
${STYLE}
<h1>${TITLE}</h1>
${results.length > 0 ? table(summaryRows(results)) : html`<p>${NOTHING_VERIFIED}</p>`}
${sections.map(section)}
</html>
`.html;
}

function section({ result, transcripts }: Section): Markup {
  const tone = "error" in result ? "error" : result.recommendation;
  return html`<section>
<h2>${result.id}: <span class="${tone}">${recommendationOf(result)}</span></h2>
<ul>${notesOf(result).map((note) => html`<li>${note}</li>`)}</ul>
${isMeasured(result) && evidence(result, transcripts)}
</section>`;
}

function evidence(verdict: Verdict, transcripts: Section["transcripts"]): Markup {
  return html`<p class="method">${methodOf(verdict)}</p>
${table(totalRows(verdict))}
<h3>Cases</h3>
<p class="method">A cell is a run, filled as far as its score. Open a case to read its runs.</p>
<div class="head"><span>Case</span><span>Baseline</span><span>Candidate</span><span>Gain</span></div>
${verdict.cases.map((each, index) => chartRow(each, transcripts[index] ?? []))}
<h3>Criteria</h3>
${table(criterionRows(verdict))}`;
}

function chartRow(report: CaseReport, runs: readonly RunRecord[]): Markup {
  const { id, prompt, baseline, candidate } = report;
  const gain = baseline.graded && candidate.graded ? points(candidate.score - baseline.score) : "–";
  return html`<details>
<summary><span><small>${id}</small> ${prompt}</span>${bar(report, "baseline")}${bar(report, "candidate")}<span>${gain}</span></summary>
<div class="runs">${runs.map(transcript)}</div>
</details>`;
}

function bar(report: CaseReport, arm: Arm): Markup {
  const { runs, graded, score } = report[arm];
  const cell = ({ status, score = Number(status === "passed") }: RunResult): Markup =>
    status === "error" ? html`<i class="error"></i>` : html`<i><b style="width: ${percent(score)}"></b></i>`;
  return html`<span class="score ${arm}"><span class="bar">${runs.map(cell)}</span>${graded ? percent(score) : "–"}</span>`;
}

function transcript(run: RunRecord): Markup {
  const { arm, repeat, status, score, grades, files, problem } = run;
  const [tone, outcome] = status === "failed" && score ? ["review", "partly met"] : [status, status];
  return html`<article class="${arm}">
<h4>${arm}, run ${repeat}: <span class="${tone}">${outcome}</span> <small>${score !== undefined && `score ${percent(score)}`}</small></h4>
<dl>${[
    run.transcript.map(message),
    files.map((file) => passage(`file ${file.path}`, "text" in file ? file.text : file.problem)),
    grades.map(({ passed, criterion, evidence }) =>
      passage(passed ? "holds" : "fails", `${criterion}\n${evidence}`, passed ? "passed" : "failed"),
    ),
    passage("ended", problem, "error"),
  ]}</dl>
</article>`;
}

function message(said: Message): (Markup | false)[] {
  switch (said.role) {
    case "user":
      return [
        ...(said.attachments ?? []).map(({ text }) => passage("given", text)),
        passage("user", said.content),
      ];
    case "assistant":
      return [
        passage("agent", said.content),
        ...said.toolCalls.map((call) => passage(`calls ${call.name}`, call.arguments)),
      ];
    case "tool":
      return [passage("result", said.content)];
  }
}

function passage(label: string, text = "", tone = ""): Markup | false {
  const shown = clipMiddle(text.trim(), LONGEST_PASSAGE);
  return shown !== "" && html`<dt class="${tone}">${label}</dt><dd>${shown}</dd>`;
}

function table([head = [], ...rows]: Rows): Markup {
  return html`<div class="table"><table>
<tr>${head.map((cell) => html`<th>${cell}</th>`)}</tr>
${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
</table></div>`;
}
