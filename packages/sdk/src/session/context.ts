import type { Approver, Model, Tool } from "@metier/core";
import type { Environment, Folders, Library } from "@metier/library";
import type { Settings } from "../config/settings.ts";
import type { DisclosureContext } from "../disclosure/load.ts";
import type { Lifetime } from "../lifetime.ts";
import type { ServerTools } from "../mcp/server-tools.ts";

/** What a session is given, by a runtime or by a verification. What is optional, the latter leaves out. */
export interface SessionContext extends Folders, Omit<DisclosureContext, "projectRoot"> {
  readonly env: Environment;
  /** As of the latest read of the library. */
  readonly settings: Settings;
  readonly trusted: boolean;
  readonly host: { tools?: readonly (Tool | string)[]; systemPrompt?: string; approve?: Approver };
  readonly library: Pick<Library, "read">;
  readonly lifetime: Lifetime;
  /** The named model, else the default one. */
  model(name?: string): Model;
  /** The tools that change the library. */
  readonly skillTools?: readonly Tool[];
  readonly servers?: ServerTools;
  /** Approvals that last beyond a session. */
  readonly grants?: {
    read(): readonly string[];
    add(grants: readonly string[]): Promise<void>;
    remove(grant: string): Promise<void>;
  };
  /** Takes up what has changed in the settings files. */
  reloadSettings?(): void;
  /** The rules that forbid calls and paths, as they are at this moment. */
  denyRules?(): readonly string[];
  /** Where the sandbox keeps downloaded packages. */
  readonly packageCache?: string;
  /** Paths that no tool may read, beside Metier's home. */
  readonly hidden?: readonly string[];
  /** Called when a session in which something was said has closed. */
  onEnd?(id: string): Promise<void>;
}
