import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { describeError } from "@metier/sdk";
import manifest from "../package.json" with { type: "json" };
import { openWindow } from "./launch/window.ts";
import { startServer } from "./server.ts";

const USAGE = `Usage: metier-companion [options]

See and steer your skills, in a window of their own.

Options:
  --workspace <folder>  work in this folder (default: the last one chosen, else ~/Metier)
  --port <number>       listen on this port of 127.0.0.1 (default: 6384, else any free one)
  --no-open             print the address and open no window
  -V, --version         show the version
  -h, --help            show this help

Examples:
  metier-companion
  metier-companion --workspace ~/code/shop`;

const SLOW_STOP_MS = 2_000;

function readFlags(): { port?: number; workspace?: string; open: boolean; help: boolean; version: boolean } {
  const { values } = parseArgs({
    options: {
      port: { type: "string" },
      workspace: { type: "string" },
      "no-open": { type: "boolean", default: false },
      version: { type: "boolean", short: "V", default: false },
      help: { type: "boolean", short: "h", default: false },
    },
  });
  const port = values.port === undefined ? undefined : Number(values.port);
  if (!/^\d+$/.test(values.port ?? "0") || (port ?? 0) > 65_535)
    throw new Error("--port must be a number from 0 to 65535.");
  if (values.workspace === "") throw new Error("--workspace needs a folder.");
  return { ...values, port, open: !values["no-open"] };
}

function fail(error: unknown, code: number): never {
  console.error(`error: ${describeError(error).message}${code === 2 ? `\n\n${USAGE}` : ""}`);
  process.exit(code);
}

/** Resolves on a signal to stop. The listeners stay, since a closing terminal or npx may send the signal twice. */
function stopRequest(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
}

const flags = await Promise.resolve()
  .then(readFlags)
  .catch((error) => fail(error, 2));

if (flags.help) console.log(USAGE);
else if (flags.version) console.log(manifest.version);
else {
  // Where memory is plentiful V8 lets garbage reach several times the live heap, and this app stays open all day.
  setFlagsFromString("--heap-growing-percent=50");
  const server = await startServer({ ...flags, env: process.env }).catch((error) => fail(error, 1));
  const stopped = stopRequest();
  console.log(server.address);
  console.error("Metier's companion is running. Ctrl+C stops it.");
  if (flags.open)
    openWindow(server.singleUseAddress).catch(() =>
      console.error("No browser could be opened. Open the address above in one."),
    );
  await stopped;
  setTimeout(() => {
    console.error("Finishing with the open chats. Ctrl+C again stops at once.");
    process.on("SIGINT", () => process.exit(1));
  }, SLOW_STOP_MS);
  await server.close().catch((error) => fail(error, 1));
  process.exit();
}
