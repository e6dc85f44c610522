import type { Environment, Folders, Library, Warn } from "@metier/library";
import type { Settings } from "../config/settings.ts";
import type { DisclosureContext } from "../disclosure/load.ts";
import type { Lifetime } from "../lifetime.ts";

/** What it takes to start the user's servers. */
export interface ClientContext extends Folders {
  readonly env: Environment;
  readonly settings: Settings;
  readonly lifetime: Lifetime;
  readonly warn: Warn;
}

/** What it takes to serve the library. */
export interface ServerContext extends DisclosureContext {
  readonly settings: Settings;
  readonly library: Pick<Library, "read">;
  readonly lifetime: Lifetime;
}
