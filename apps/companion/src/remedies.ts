type Rewording = [terminal: RegExp, app: string];

const TRUST: Rewording[] = [
  [/Run:? `?metier trust`?/, "Trust the project in Settings"],
  [/(?:run:? |(?<=To allow it: ))`?metier trust`?/, "trust the project in Settings"],
];
const ENABLE: Rewording = [
  /(?:Run|Turn it on with): metier skill enable (\S+)/,
  "Open $1 in Skills, and choose Enable.",
];
const FORCE: Rewording = [/Pass --force to replace it;.*/, "To go on, tick “Replace what is there”."];
const REMOVE: Rewording = [/use `metier skill remove \S+`/, "choose Remove"];
const REBUILD: Rewording = [/: metier memory rebuild --force/, ", choose Rebuild beside one of its facts."];
const SCAN: Rewording = [/See(?: why with)?: metier skill scan .*/, "Open it in Skills to mend it."];

/** By error code, how the sdk's remedy reads where there are controls instead of commands, flags and variables. */
const REWORDINGS: Partial<Record<string, Rewording[]>> = {
  "no-model": [[/^No model is set\..*/s, "No model is set. Choose one in Settings."]],
  "no-key": [[/^The provider \S+ needs a key\..*/, "This provider needs a key. Paste one in Settings."]],
  unauthorized: [
    [/Set (?:[A-Z]\w*|the provider's API key)\.$/, "Paste one in Settings."],
    [/Check (?:[A-Z]\w*|the provider's API key)\.$/, "Check the key in Settings."],
  ],
  "unknown-model": [[/Check the name,/, "Check its name in Settings,"]],
  unreachable: [[/(check its address|Check the base URL)(?=[.;])/, "$1 in Settings"]],
  "context-overflow": [[/Send less, or raise .*/, "Send less, or choose a larger model in Settings."]],
  "prompt-truncated": [[/set METIER_CONTEXT_WINDOW/, "the setting contextWindow"]],
  "needs-trust": TRUST,
  "links-out": TRUST,
  untrusted: TRUST,
  "held-back": [[/ See why with `metier skill scan`, then mend it or/, " Mend it, or"], ...TRUST],
  blocked: [[/pass --accept \S+/, "accept it in the plan."], SCAN],
  "local-edits": [[/ \(see `metier skill diff .*?`\)/, ""], FORCE],
  "name-taken": [FORCE],
  "removed-skill": [[/`metier skill revert \S+` brings it back/, "Bring it back from its History"]],
  "nothing-to-revert": [[/from `metier skill history \S+` with --to/, "under History"], REMOVE],
  "digest-mismatch": [
    [/: metier skill update \S+/, ", choose Check for updates."],
    [/: metier skill install (.+) --skill (\S+)/, ", choose Install, and take $2 from $1"],
  ],
  "unknown-skill": [[/ \(for your own skills, pass --global\)/, ""]],
  aborted: [[/Run `metier learn`/, "Choose Learn from chats"]],
  disabled: [ENABLE],
  "disabled-parent": [ENABLE],
  bundled: [[/Turn it off with `metier skill disable \S+`/, "To turn it off, choose Disable"]],
  "read-only": [[/run `metier skill disable \S+`/, "choose Disable"]],
  "near-duplicate": [[/run: metier skill disable (\S+)/, "disable $1."]],
  // What stops a run is told inside another error, whose code says nothing of it.
  run: [
    [/pass --unsandboxed/, "tick “Run without a sandbox” under More options"],
    [/lower --concurrency/, "lower the setting verify.concurrency"],
    [/Name another with --model\./, "Name another."],
    [/Start over with --force\./, "Tick “Start over”."],
    [/the same command (goes on|offers)/, "Improve $1"],
  ],
  "edited-skill": [REBUILD],
  "reverted-skill": [REBUILD],
  "outside-project": [[/To allow it: metier trust/, "To allow it, trust the project in Settings."]],
  "untrusted-threshold": TRUST,
  "partial-catalog": [[/see `metier skill doctor`/, "see Catalog, in the overview of Skills"]],
  "unknown-fact": [[/ See: metier memory list --all/, ""]],
  // A plan's notes, a verdict's reasons and a chat command's report have no code of their own.
  note: [
    [/To measure it: metier skill verify \S+/, "To measure it, choose Verify in Trials."],
    [/`metier skill remove --members` takes/, "“Remove its members too” takes"],
    [/bring that back: metier skill revert \S+/, "bring that back, under Removed."],
    [/(metier skill (?:draft-evals|improve) \S+) --agent \S+/, "$1"],
    [/or run: metier skill draft-evals \S+/, "or have them drafted, in Trials."],
    [
      /(drafted for your review|review and save them): metier skill draft-evals \S+/,
      "$1, choose Draft cases in Trials.",
    ],
    [/(turned into edits): metier skill improve \S+ --triggers/, "$1, choose Improve, and Better triggers."],
    [/(turned into edits): metier skill improve \S+/, "$1, choose Improve."],
    [/Try: metier skill improve \S+ --triggers/, "Try Better triggers."],
    [/Try again with --force\./, "Choose Verify again."],
    [/ with --global/, " for all your projects"],
    [/see `metier skill diff <id>` and `metier skill revert <id>`/, "see each one's History, in Skills"],
  ],
};

/** A message whose remedy names the control on the screen. Where its code is unknown or general, every rewording is tried. */
export function inTheApp(message: string, code?: string): string {
  const rewordings = REWORDINGS[code ?? ""] ?? Object.values(REWORDINGS).flatMap((each = []) => each);
  return rewordings.reduce((text, [terminal, app]) => text.replace(terminal, app), message);
}
