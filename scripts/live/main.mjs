// Runs the built `metier` against the real model that the environment names. doc/models.md has the method.
import { parseArgs } from "node:util";
import { installAndBuild } from "../workspace.mjs";
import { runChecks } from "./checks.mjs";
import { HALVES, runQuestions } from "./questions.mjs";

const PARTS = ["checks", "router", "no-router"];

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      tries: { type: "string", default: "5" },
      half: { type: "string", default: "held-out" },
      api: { type: "string" },
      "no-build": { type: "boolean" },
    },
  });
  const { half } = values;
  const tries = Number(values.tries);
  const parts = positionals.length > 0 ? positionals : PARTS;
  if (!Number.isInteger(tries) || tries < 1) stop(2, "--tries takes a whole number, 1 or more.");
  if (!HALVES.includes(half)) stop(2, `--half takes ${HALVES.join(" or ")}.`);
  if (parts.some((part) => !PARTS.includes(part))) stop(2, `The parts are: ${PARTS.join(", ")}.`);
  if (!process.env.METIER_MODEL)
    stop(2, "Set METIER_MODEL, and the endpoint or key that it needs. See doc/models.md.");

  if (!values["no-build"]) installAndBuild({ quiet: true });
  const settings = values.api ? { providers: { openai: { api: values.api } } } : {};
  console.log(`${process.env.METIER_MODEL}, with new facts for every run`);
  if (parts.includes("checks")) {
    console.log("\nThe main job");
    if (!runChecks({ tries, settings })) process.exitCode = 1;
  }
  if (parts.includes("router")) {
    console.log(`\nThe ${half} questions, with the router`);
    if (!runQuestions({ half, router: true, settings })) process.exitCode = 1;
  }
  if (parts.includes("no-router")) {
    console.log(`\nThe ${half} questions, without the router`);
    runQuestions({ half, router: false, settings });
  }
} catch (error) {
  stop(error.code?.startsWith("ERR_PARSE_ARGS") ? 2 : 1, error.message);
}

function stop(status, message) {
  console.error(message);
  process.exit(status);
}
