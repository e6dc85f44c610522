import type { Recorder } from "../events/recorder.ts";

/** What one start of an agent's program is for. */
export interface Launch {
  /** Metier's folder for this start, which the agent can read and cannot change. */
  scratch: string;
  prompt: string;
  /** The agent's own choice by default. */
  model: string | undefined;
  /** With these instructions, the agent has no tools and no skills. */
  system?: string;
  /** Whether the agent's commands may reach the network. */
  network: boolean;
  /** `nested` where the agent's commands can get a sandbox of their own, inside the program's. */
  sandbox: { nested: string } | "outer" | "none";
  /** The names of the skill that must not come from the user's own folders or plugins. */
  hiddenSkill: string[];
}

/** All that differs between one agent's program and another's. */
export interface Driver {
  /** As people write it, such as "Claude Code". */
  title: string;
  program: string;
  /** Other files that its command line names, such as a script. */
  files?: string[];
  /** Where it finds a project's skills, from the working folder. */
  skillsFolder: string;
  /** The user's folders in which it finds skills with no help. */
  userSkills: string[];
  /** The folders that it writes its state to. A run gets throwaway ones. */
  stateFolders: string[];
  /** The files of its sign-in, which Metier never opens. It may renew the `writable` ones. */
  signIn: { readable: string[]; writable: string[] };
  /** Whether its commands can be kept off the network while the program itself reaches its model. */
  confinesCommands: boolean;
  /** What to do when it is missing, and when its sign-in has lapsed. */
  remedies: { install: string; signIn: string };
  /** The user's settings that decide its answers, with no secret among them. */
  settings: { model?: string } & Record<string, unknown>;
  /** How its user asks for a skill by name. */
  invoke(skill: string, request: string): string;
  command(launch: Launch): { args: string[]; input: string; env?: Record<string, string> };
  /** Absent where the program prints only its answer. */
  readEvent?(type: string, event: unknown, recorder: Recorder): void;
}
