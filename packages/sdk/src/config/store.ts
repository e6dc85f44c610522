import { existsSync } from "node:fs";
import { join } from "node:path";
import { MetierError } from "@metier/core";
import type { Environment, Folders } from "@metier/library";
import { toStoreError } from "@metier/store";
import { environmentLayer, providerOverrides } from "./environment.ts";
import { parseSettings, readSettingsText, writeSetting } from "./file.ts";
import { mcpJsonServers } from "./mcp-json.ts";
import { type ProjectRecord, type ProjectRecordFile, projectRecordFile } from "./project-record.ts";
import type { PathBase } from "./schema.ts";
import { DEFAULTS, overlay, type Settings, type SettingsLayer } from "./settings.ts";
import { guardedSettings, harmlessPart, trustDigest } from "./trust.ts";

/** Which settings file: the project's or the user's. */
export type SettingsScope = "project" | "user";

/** Where a setting's value comes from, weakest first. */
export type SettingSource = "default" | SettingsScope | "environment" | "flag";

type Place = Folders & { env: Environment };

interface State {
  settings: Settings;
  layers: [SettingSource, SettingsLayer][];
  /** The project's settings that need trust. */
  guarded: [key: string, value: unknown][];
  trust: "trusted" | "untrusted" | "lapsed";
  record: ProjectRecord;
}

/** Holds a runtime's settings, from its files, its environment and its host. Without a home it reads no file. */
export class SettingsStore {
  readonly files: Partial<Record<SettingsScope, string>> = {};
  readonly #place: Place;
  readonly #flags: SettingsLayer;
  readonly #warn: (message: string, code: string) => void;
  readonly #parsed = new Map<SettingsScope, { text: string; layer: SettingsLayer }>();
  readonly #record?: ProjectRecordFile;
  state: State;

  constructor(place: Place, flags: SettingsLayer, warn: (message: string, code: string) => void) {
    this.#place = place;
    this.#flags = flags;
    this.#warn = warn;
    if (place.home) {
      this.#record = projectRecordFile({ ...place, home: place.home });
      this.files.user = join(place.home.metier, "config.yaml");
      const project = join(place.projectRoot, ".metier", "config.yaml");
      if (project !== this.files.user) this.files.project = project;
    }
    this.state = this.reload();
  }

  /** Reads the settings files again if they have changed. */
  reload(): State {
    const user = this.layer("user");
    const below = overlay(DEFAULTS, user);
    const project = this.#withMcpJson(this.layer("project"), below);
    const guarded = guardedSettings(project, below);
    const record = this.#record?.read() ?? { grants: [] };
    const trust = !record.trusted
      ? "untrusted"
      : record.trusted === trustDigest(guarded)
        ? "trusted"
        : "lapsed";
    const layers: State["layers"] = [
      ["user", user],
      ["project", trust === "trusted" ? project : harmlessPart(project, below)],
      ["environment", environmentLayer(this.#place.env)],
      ["flag", this.#flags],
    ];
    const settings = layers.reduce((base, [, layer]) => overlay(base, layer), DEFAULTS);
    const overrides = providerOverrides(settings, this.#flags, this.#place.env);
    for (const [name, values] of Object.entries(overrides))
      settings.providers[name] = { ...settings.providers[name], ...values };
    layers.push(["environment", { providers: overrides }]);
    this.state = { settings, layers, guarded, trust, record };
    return this.state;
  }

  /** Sets a dotted key in one file; `undefined` removes it. */
  async write(scope: SettingsScope, key: string, value: unknown): Promise<string> {
    const file = this.files[scope] ?? this.files.user;
    if (!file) throw noHome();
    await writeSetting(file, this.#base(scope), key.split("."), value).catch((error) => {
      throw toStoreError(error, file);
    });
    this.reload();
    return file;
  }

  async remember(change: (record: ProjectRecord) => Partial<ProjectRecord>): Promise<void> {
    if (!this.#record) throw noHome();
    const record = this.#record.read();
    this.#record.write({ ...record, ...change(record) });
    this.reload();
  }

  /** The settings of one file alone. */
  layer(scope: SettingsScope): SettingsLayer {
    const file = this.files[scope];
    if (!file) return {};
    const text = readSettingsText(file);
    const misnamed = file.replace(/yaml$/, "yml");
    if (!text && existsSync(misnamed))
      this.#warn(`${misnamed} is not read. Rename it to config.yaml.`, "misnamed-settings");
    const known = this.#parsed.get(scope);
    const onIgnored = (message: string) => this.#warn(message, "ignored-setting");
    const layer =
      known?.text === text ? known.layer : parseSettings(text, file, this.#base(scope), onIgnored);
    this.#parsed.set(scope, { text, layer });
    return layer;
  }

  /** As the project's own settings, those servers are shown by `metier trust`, and a change to one makes trust lapse. */
  #withMcpJson(project: SettingsLayer, below: Settings): SettingsLayer {
    const { mcpJson, otherAgents } = overlay(overlay(below, project), this.#flags);
    if (!mcpJson || !otherAgents || !this.files.project) return project;
    const servers = mcpJsonServers(this.#base("project"), this.#place.env, this.#warn);
    return { ...project, mcpServers: { ...servers, ...project.mcpServers } };
  }

  #base(scope: SettingsScope): PathBase {
    const { projectRoot, home } = this.#place;
    if (!home) throw noHome();
    return { folder: scope === "project" ? projectRoot : home.user, home: home.user };
  }
}

function noHome(): MetierError {
  return new MetierError(
    "embedded",
    "This runtime has its host's storage, and keeps no settings of its own.",
  );
}
