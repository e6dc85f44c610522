import type { Command } from "@commander-js/extra-typings";
import type { Runtime } from "@metier/sdk";
import { command, interruption, MODEL, withRuntime } from "../command.ts";
import { color, report } from "../terminal/output.ts";
import { plural } from "../terminal/text.ts";

type Check = Awaited<ReturnType<Runtime["checkup"]>>[number];

const COLORS = { ok: color.green, warn: color.yellow, fail: color.red };

export function register(program: Command): void {
  command(
    program,
    "doctor",
    "try this machine's sandbox, git, model, other agents and storage",
    "metier doctor",
  )
    .option(...MODEL)
    .action((flags) =>
      withRuntime(flags, async (runtime) => {
        const checks = await runtime.checkup({ signal: interruption() });
        report(flags, { checks }, render);
        if (checks.some(({ status }) => status === "fail")) process.exitCode = 1;
      }),
    );
}

function render({ checks }: { checks: Check[] }): string[] {
  const count = (status: Check["status"]) => checks.filter((check) => check.status === status).length;
  return [
    ...checks.flatMap(({ area, name, status, detail }, index) => [
      ...(area === checks[index - 1]?.area ? [] : [color.bold(area)]),
      `  ${COLORS[status](status.padEnd(4))}  ${name}`,
      ...(detail ? [detail.replace(/^/gm, "        ")] : []),
    ]),
    "",
    `${plural(count("fail"), "failure")}, ${plural(count("warn"), "warning")}. For your skills, run: metier skill doctor`,
  ];
}
