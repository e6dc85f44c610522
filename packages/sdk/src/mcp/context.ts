import type { Environment, Folders, Library, Warn } from "@metier/library";
import type { Settings } from "../config/settings.ts";
import type { DisclosureContext } from "../disclosure/load.ts";
import type { Lifetime } from "../lifetime.ts";

/** The dependencies of starting the user's MCP servers. */
export interface ClientContext extends Folders {
  readonly env: Environment;
  readonly settings: Settings;
  readonly lifetime: Lifetime;
  readonly warn: Warn;
}

/** The dependencies of serving the library over MCP. */
export interface ServerContext extends DisclosureContext {
  readonly settings: Settings;
  readonly library: Pick<Library, "read">;
  readonly lifetime: Lifetime;
}
