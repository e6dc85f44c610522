import { PassThrough, type Readable, type Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer } from "./create-server.ts";
import type { McpService } from "./service.ts";
import { ServerTransport } from "./transport.ts";
import { watchRevision } from "./watch.ts";

/** Where a server listens and answers: usually stdin and stdout. */
export interface McpStreams {
  input: Readable;
  output: Writable;
  signal?: AbortSignal;
}

/** Serves one client until its input ends or `signal` aborts. Requests that are under way still get their answers. */
export async function serveMcp(service: McpService, { input, output, signal }: McpStreams): Promise<void> {
  // The SDK drops the requests that are under way when its input ends, so it reads a copy that never does.
  const requests = input.pipe(new PassThrough(), { end: false });
  const transport = new ServerTransport(requests, output);
  let current: McpServer | undefined;
  const watch = watchRevision(service.revision, transport.closed, async () => {
    await current?.server.sendToolListChanged();
    if (service.resources) await current?.server.sendResourceListChanged();
  });

  const underWay = new Set<Promise<unknown>>();
  const answer = async <Result>(work: () => Promise<Result>): Promise<Result> => {
    const result = watch.start().then(work);
    underWay.add(result);
    return result.finally(() => underWay.delete(result));
  };
  const serving = serveStdio(
    ({ era }) => {
      transport.era = era;
      current = createServer(service, answer);
      return current;
    },
    { transport },
  );

  // However the input stops, the client has gone.
  const stop = AbortSignal.any([transport.closed, ...(signal ? [signal] : [])]);
  await finished(input, { signal: stop, writable: false }).catch(() => {});
  input.unpipe(requests);
  // The SDK hands on a request, and sends its answer, a few promises later.
  await nextTurn();
  await Promise.allSettled(underWay);
  await nextTurn();
  await serving.close();
  await watch.stopped();
}
