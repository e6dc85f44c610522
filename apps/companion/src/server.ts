import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { fileURLToPath } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { describeError, MetierError } from "@metier/sdk";
import { Hono } from "hono";
import { Companion, type CompanionOptions } from "./companion.ts";
import { cappedBody, isSecret, ownOriginOnly, strictHeaders, tokenRequired } from "./launch/guard.ts";
import { createApi } from "./routes/api.ts";

const PAGE = fileURLToPath(new URL("../page", import.meta.url));
/** A browser keeps its permission to notify for one port, so the same one is tried first at each launch. */
const USUAL_PORT = 6384;

export interface RunningServer {
  /** With this launch's token. */
  address: string;
  /**
   * A single-use link that redirects to `address`. It goes on the browser's command line, which other users can read.
   */
  singleUseAddress: string;
  /** Stops every turn, waits until each is saved, and stops listening. */
  close(): Promise<void>;
}

export async function startServer(options: CompanionOptions & { port?: number }): Promise<RunningServer> {
  const companion = await Companion.start(options);
  const server = createServer();
  const port = await (options.port === undefined
    ? listen(server, USUAL_PORT).catch(() => listen(server, 0))
    : listen(server, options.port));
  const [token, ticket] = [newSecret(), newSecret()];
  let ticketUsed = false;

  const app = new Hono()
    .use(strictHeaders, ownOriginOnly(port))
    .use("/api/*", tokenRequired(token), cappedBody)
    .use("/api/*", async (_, next) => {
      // What fails here fails again in the route, which reports it.
      await companion.reopen().catch(() => {});
      await next();
    })
    .route("/api", createApi(companion))
    .get("/open", (c) => {
      if (ticketUsed || !isSecret(c.req.query("ticket"), ticket)) return c.redirect("/");
      ticketUsed = true;
      return c.redirect(`/?token=${token}`);
    })
    .get("/assets/*", serveStatic({ root: PAGE }), (c) => c.notFound())
    // The page names its assets by their hashes, which an upgrade changes.
    .use((c, next) => {
      c.header("cache-control", "no-cache");
      return next();
    })
    .get("*", serveStatic({ root: PAGE, path: "index.html" }));
  server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  return {
    address: `http://127.0.0.1:${port}/?token=${token}`,
    singleUseAddress: `http://127.0.0.1:${port}/open?ticket=${ticket}`,
    async close() {
      server.close().closeAllConnections();
      await companion.close();
    },
  };
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    if (describeError(error).code !== "EADDRINUSE") throw error;
    throw new MetierError("port-taken", `Port ${port} is taken. Name another with --port, or leave it out.`);
  });
  const address = server.address();
  return typeof address === "object" && address ? address.port : port;
}

function newSecret(): string {
  return randomBytes(24).toString("hex");
}
