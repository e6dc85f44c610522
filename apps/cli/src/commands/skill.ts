import type { Command } from "@commander-js/extra-typings";
import { examplesText } from "../command.ts";
import { register as audit } from "./skill-audit.ts";
import { register as care } from "./skill-care.ts";
import { register as history } from "./skill-history.ts";
import { register as improve } from "./skill-improve.ts";
import { register as install } from "./skill-install.ts";
import { register as library } from "./skill-library.ts";
import { register as scan } from "./skill-scan.ts";
import { register as verify } from "./skill-verify.ts";

export function register(program: Command): void {
  const skill = program
    .command("skill")
    .description("read, write, install, verify, improve and promote skills")
    .addHelpText(
      "after",
      examplesText(["metier skill audit", "metier skill list", "metier skill verify release-notes"]),
    );
  for (const add of [audit, library, care, scan, install, history, verify, improve]) add(skill);
}
