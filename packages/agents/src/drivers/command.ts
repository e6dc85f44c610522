import { basename, isAbsolute, join } from "node:path";
import { readOpenCodeEvent } from "../events/opencode.ts";
import { readPiEvent } from "../events/pi.ts";
import type { User } from "../user.ts";
import type { Driver } from "./driver.ts";

/** Any other agent, as a command line. */
export interface CommandAgent {
  /** The program and its arguments. The prompt replaces `{prompt}`, or else goes to standard input. */
  command: readonly string[];
  /** Where it finds a project's skills, from the working folder. */
  skills: string;
  /** What it prints. With `text`, the default, all of it is the answer, and loads and tokens are not known. */
  output?: "text" | "pi" | "opencode";
  /** The flag that names a model: `--model` by default. */
  modelFlag?: string;
  /** The arguments that take its tools away, for grading and drafting. */
  noTools?: readonly string[];
  /** The folders that it writes its state to, if they are not named after the program. */
  state?: readonly string[];
}

const READERS = { text: undefined, pi: readPiEvent, opencode: readOpenCodeEvent };

/** The agent that a command line starts. */
export function commandDriver(name: string, agent: CommandAgent, { home, env }: User): Driver {
  const { skills, output = "text", modelFlag = "--model", noTools = [] } = agent;
  const expand = (path: string): string => path.replace(/^~(?=\/)/, home);
  const [program = "", ...args] = agent.command.map(expand);
  const own = basename(program);
  const stateFolders = agent.state?.map(expand) ?? [
    join(home, `.${own}`),
    join(home, `.${own}`, "agent"),
    join(env.XDG_CONFIG_HOME || join(home, ".config"), own),
    join(env.XDG_DATA_HOME || join(home, ".local/share"), own),
    join(env.XDG_STATE_HOME || join(home, ".local/state"), own),
  ];
  return {
    title: name,
    program,
    files: args.filter(isAbsolute),
    skillsFolder: skills,
    userSkills: stateFolders.map((folder) => join(folder, "skills")),
    stateFolders,
    signIn: { readable: [], writable: stateFolders.map((folder) => join(folder, "auth.json")) },
    confinesCommands: false,
    remedies: {
      install: `Install it, or correct verify.agents.${name}.command.`,
      signIn: `Sign in to ${name}`,
    },
    settings: { ...agent },
    invoke: (skill, request) => `Use the skill ${skill}. ${request}`,
    command({ prompt, system, model }) {
      const text = system ? `${system}\n\n${prompt}` : prompt;
      // A prompt that starts with a dash would be read as a flag.
      const filled = args.map((word) => word.replaceAll("{prompt}", () => text.replace(/^-/, " -")));
      return {
        args: [...filled, ...(model ? [modelFlag, model] : []), ...(system === undefined ? [] : noTools)],
        input: args.some((word) => word.includes("{prompt}")) ? "" : text,
      };
    },
    readEvent: READERS[output],
  };
}
