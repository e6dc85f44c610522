import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { complete, describeError, messageOf } from "@metier/core";
import type { Library } from "@metier/library";
import { checkSandbox } from "@metier/tools";
import { type AgentsContext, installedAgent } from "../agents/open.ts";

const MODEL_SECONDS = 60;
const GIT_SECONDS = 10;
const AGENTS = ["claude", "codex"];

/** One finding about this machine. Only `fail` means that something is broken. */
export interface Check {
  area: "sandbox" | "git" | "model" | "agents" | "storage";
  name: string;
  status: "ok" | "warn" | "fail";
  /** What is wrong, and how to mend it. */
  detail?: string;
}

type Finding = Omit<Check, "area">;

interface CheckupContext extends AgentsContext {
  readonly library: Pick<Library, "records">;
}

/** Tries all that Metier needs of this machine. The model gets one request of a few tokens. */
export async function checkup(context: CheckupContext, signal: AbortSignal): Promise<Check[]> {
  const inArea = async (area: Check["area"], findings: Promise<Finding[]>): Promise<Check[]> => {
    const found = await findings.catch((error): Finding[] => [
      { name: "could not be checked", status: "fail", detail: messageOf(error) },
    ]);
    return found.map((finding) => ({ area, ...finding }));
  };
  const checks = await Promise.all([
    inArea("sandbox", checkSandbox(context.env.PATH, context.projectRoot, signal)),
    inArea("git", checkGit(context, signal)),
    inArea("model", checkModel(context, signal)),
    inArea("agents", checkAgents(context)),
    inArea("storage", checkStorage(context)),
  ]);
  signal.throwIfAborted();
  return checks.flat();
}

async function checkGit({ env }: CheckupContext, signal: AbortSignal): Promise<Finding[]> {
  try {
    const { stdout } = await promisify(execFile)("git", ["--version"], {
      env,
      signal,
      timeout: GIT_SECONDS * 1000,
    });
    return [{ name: stdout.trim(), status: "ok" }];
  } catch (error) {
    const isMissing = describeError(error).code === "ENOENT";
    const detail = isMissing
      ? "Install it, to fetch skills and to compare them with a commit."
      : messageOf(error);
    return [{ name: isMissing ? "git is not installed" : "git does not run", status: "fail", detail }];
  }
}

async function checkModel(context: CheckupContext, given: AbortSignal): Promise<Finding[]> {
  const deadline = AbortSignal.timeout(MODEL_SECONDS * 1000);
  const signal = AbortSignal.any([given, deadline]);
  try {
    const model = context.model();
    const warnings = (await model.lookUp?.(signal)) ?? [];
    const messages = [{ role: "user", content: "Say OK." }] as const;
    await complete(model, { system: "", messages, tools: [], maxOutputTokens: 16 }, signal);
    return [
      { name: `${model.id} answers`, status: "ok" },
      ...warnings.map(
        ({ message }): Finding => ({ name: `${model.id} needs care`, status: "warn", detail: message }),
      ),
    ];
  } catch (error) {
    const { code, message } = describeError(error);
    // The library, and measuring on another agent, need none.
    if (code === "no-model") return [{ name: "there is no model", status: "warn", detail: message }];
    const detail = deadline.aborted ? `No reply came in ${MODEL_SECONDS} s.` : message;
    return [{ name: "the model does not answer", status: "fail", detail }];
  }
}

function checkAgents(context: CheckupContext): Promise<Finding[]> {
  const own = Object.keys(context.settings.verify.agents ?? {});
  const check = async (name: string): Promise<Finding> => {
    try {
      const { version } = await installedAgent(context, name, { unsandboxed: true });
      if (version !== "unknown" || own.includes(name))
        return { name: `${name} is installed (${version})`, status: "ok" };
      return {
        name: `${name} gives no version`,
        status: "warn",
        detail: `See what \`${name} --version\` says.`,
      };
    } catch (error) {
      const { code, message } = describeError(error);
      if (code === "agent-missing" && !own.includes(name))
        return { name: `${name} is not installed`, status: "ok" };
      return { name: `${name} cannot be run`, status: "warn", detail: message };
    }
  };
  return Promise.all([...new Set([...AGENTS, ...own])].map(check));
}

async function checkStorage({ library }: CheckupContext): Promise<Finding[]> {
  const problems = await library.records.check();
  if (problems.length === 0) return [{ name: "the journal and the database can be read", status: "ok" }];
  return problems.map(({ path, message }) => ({
    name: `${path} is damaged`,
    status: "fail",
    detail: message,
  }));
}
