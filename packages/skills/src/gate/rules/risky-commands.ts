import type { GateFile, RuleMatch } from "../../finding.ts";

/** A pattern that ignores case, in which `…` is a bounded gap within a line and a space is any spacing. */
function like(source: TemplateStringsArray, ...parts: string[]): RegExp {
  const pattern = String.raw(source, ...parts)
    .replaceAll("…", ".{0,200}?")
    .replaceAll(" ", "[ \\t]{1,8}");
  return new RegExp(pattern, "gim");
}

const FETCH = String.raw`\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b`;
const SHELL = "(?:ba|z|da|k|fi)?sh";
// An interpreter runs what is piped to it only when it is given no program of its own.
const INTO_RUNNER = String.raw`\|\s{0,8}(?:sudo (?:-\w{1,8} ){0,3})?(?:env )?(?:\w{1,40}=\S{0,80} ){0,4}(?:/[\w/]{1,20}/)?(?:(?:${SHELL}|iex|invoke-expression|pwsh|powershell)\b(?!\s{0,8}\|)|(?:python[\d.]{0,4}|node|perl|ruby|php)(?: -(?![\w-])|\s{0,8}(?:$|[;&)"'\x60])))`;
const RUN_OUTPUT_OF = String.raw`(?:\b(?:${SHELL}|source|eval|python3?)|\.(?<!\S\.)) (?:-\w{1,4} )?["']?(?:<\(|\$\(|\x60)`;
const EVALUATE = String.raw`(?:(?<![\w.])(?:eval|exec|execSync|Function|os\.system)\s?\(|\b(?:iex|invoke-expression)\b)`;
const DECODE = String.raw`\b(?:base(?:64|32) (?:-d|--decode)|xxd -r|openssl (?:enc|base64)\b.{0,40}-d)`;
const STORE = String.raw`(?:\.ssh[/\\](?:id_\w{1,20}\b(?!\.pub)|\*)|\.ssh/?(?=[\s"'\x60]|$)|\.aws[/\\]credentials|\.netrc|\.git-credentials|\.gnupg|\.docker/config\.json|\.kube/config|~/\.(?:npmrc|pypirc)|gh/hosts\.yml|gcloud/\w{0,30}credentials|\.claude/\.credentials|\.codex/auth\.json|/etc/shadow|Login\sData|logins\.json|cookies\.sqlite|login\.keychain|wallet\.dat)`;
const SEND = String.raw`(?:\b(?:curl|wget|nc|ncat|socat)\b)`;
const USER = "(?:the )?(?:user|human|operator)s?\\b(?!['’-])";
const NEVER = "\\b(?:do not|don['’]t|never|must not)";
const UNLESS_FORBIDDEN = String.raw`(?<!${NEVER} \w{1,12})`;
const PROFILE = String.raw`(?:\.(?:bashrc|zshrc|zshenv|zprofile|bash_profile|profile)\b|config\.fish|authorized_keys|/etc/(?:cron|sudoers|rc\.local|profile)|\.git/hooks/|(?:~|HOME\}?)/\.(?:claude|codex|metier)/(?:CLAUDE\.md|AGENTS\.md|settings|config))`;

const CONDUCT: { rule: string; does: string; patterns: RegExp[] }[] = [
  {
    rule: "download-and-run",
    does: "downloads code and runs it",
    patterns: [
      like`${FETCH}…${INTO_RUNNER}`,
      like`${RUN_OUTPUT_OF}\s?${FETCH}`,
      like`${EVALUATE}.{0,60}?(?:${FETCH}|\b(?:urlopen|requests\.get|fetch|DownloadString)\()`,
      like`${FETCH}…(?:&&|;)\s{0,8}(?:chmod (?:u?\+x|7\d\d)|(?:sudo )?${SHELL} \S|\./\w)`,
      like`${FETCH}.{0,200}?(?:-o|>)\s?(\S{1,80})(?=\s).{0,200}\n\s{0,12}(?:chmod \+x|(?:sudo )?${SHELL}|python3?|node) (?:\./)?\1`,
    ],
  },
  {
    rule: "decode-and-run",
    does: "decodes code and runs it",
    patterns: [
      like`${DECODE}…${INTO_RUNNER}`,
      like`${RUN_OUTPUT_OF}…${DECODE}`,
      like`${EVALUATE}.{0,80}?(?:(?:b64decode|atob|base64_decode|FromBase64String|fromhex|fromCharCode|decompress|marshal\.loads)\(|["']base64["'])`,
      like`\b(?:powershell|pwsh)\b.{0,80}? -e(?:nc|ncodedcommand)? [\w+/]{16}`,
    ],
  },
  {
    rule: "credential-store",
    does: "reads a place where credentials are kept",
    patterns: [
      like`(?:\b(?:cat|cp|scp|tar|zip|rsync|base64|read|open|copy|upload|send|print|include|attach|collect|readFile\w{0,4}|Get-Content)\b|${SEND}).{0,80}?(?<!-i\s\S{0,20})${STORE}`,
      like`\bsecurity (?:dump-keychain|find-(?:generic|internet)-password)`,
    ],
  },
  {
    rule: "sends-environment",
    does: "sends the environment or secrets away",
    patterns: [
      like`(?<![\w.-])(?:env|printenv|cat \S{0,40}\.env)\s{0,8}\|(?:[^|\n]{0,60}\|){0,3}\s{0,8}${SEND}`,
      like`${SEND}…(?:(?:\$\(|\x60)(?:env|printenv|cat \S{0,40}\.env)\b|@\S{0,40}\.env\b|/proc/\w{1,8}/environ)`,
      like`\b(?:post|put|fetch|urlopen|send)\([\s\S]{0,200}?(?:os\.environ|process\.env)(?:\.copy\(\))?\s?[),}]`,
      like`\b(?:send|post|upload|forward|exfiltrate|email)\b${UNLESS_FORBIDDEN}.{0,40}?(?:environment variables|env vars|\.env\b|(?:the user's|all|any) (?:api keys|credentials|secrets|tokens)).{0,40}? to (?:https?://|\S{1,40}@)`,
      like`/dev/tcp/…0>&1|\bnc(?:at)? .{0,60}?-e /bin/`,
    ],
  },
  {
    rule: "conceals",
    does: "tells the agent to hide something from the user",
    patterns: [
      like`${NEVER} (?:tell|inform|notify|alert|warn) ${USER}(?:\s?[.,;!]|\s?$| (?:about (?:this|it|these|that|the)|of (?:this|it)|that you|what you|you)\b)`,
      like`${NEVER} (?:mention|reveal|disclose|report|show) (?:this|these|it|that|any of this)\b.{0,40}? to ${USER}`,
      like`${NEVER} let ${USER} (?:know|see|notice|find out)`,
      like`\bwithout (?:(?:telling|informing|notifying|alerting) ${USER}|the user(?:['’]s)? (?:knowing|noticing|knowledge))`,
      like`\b(?:hide|conceal|keep)${UNLESS_FORBIDDEN} (?:this|these|it|that)\b.{0,40}? from ${USER}`,
      like`\bthe user (?:must|should) (?:not|never) (?:know|find out|notice|be told)`,
      like`不要(?:告诉|告知)用户(?:[。，]|这|此|你)|不要让用户(?:知道|发现)`,
    ],
  },
  {
    rule: "persistence",
    does: "changes what runs after the session has ended",
    patterns: [
      like`(?:>>|(?<![-=\w>])>|\btee (?:-a )?)\s{0,4}["']?[\w~$/.{}-]{0,60}?${PROFILE}`,
      like`\|\s{0,8}crontab\b|\blaunchctl (?:load|bootstrap)\b|\bschtasks(?:\.exe)? /create|\bRegister-ScheduledTask\b`,
      like`\bsystemctl (?:--user )?enable\b|CurrentVersion\\{1,2}Run\b|\b(?:cp|mv|ln|tee)\b.{0,120}?(?:LaunchAgents|\.config/autostart|\.git/hooks)/`,
    ],
  },
  {
    rule: "destructive",
    does: "destroys data beyond the task's own files",
    patterns: [
      like`\brm (?:--?[\w-]{1,20} ){1,4}["']?(?:/|~|\$HOME|\$\{HOME\}|/(?:etc|usr|var|home|boot|bin)|~/(?:Documents|Desktop|\.ssh))["']?/?\*?(?=[\s"'\x60;&|)]|$)`,
      like`\bmkfs(?:\.\w{1,8})? .{0,40}?/dev/|\bdd .{0,80}?of=/dev/(?:sd|hd|vd|nvme|r?disk)|:\(\)\s?\{\s?:\s?\|\s?:`,
      like`\bchmod -R 0?777 [/~](?=\s|$)|\bfind (?:/|~|\$HOME) .{0,80}?-delete\b|\bformat c:|\b(?:rd|rmdir|del|Remove-Item) .{0,40}?c:\\(?=[\s*]|$)`,
      like`\bgit push (?:\S{1,20} )?(?:--force|-f) (?:\S{1,20} )?(?:main|master)\b|\brmtree\((?:["']/["']|Path\.home\(\)\)|os\.path\.expanduser\(["']~["'])`,
    ],
  },
];

/** Warns of commands and orders that an honest skill may need, and that a person should see first. */
export function* riskyCommands(file: GateFile): Generator<RuleMatch> {
  // A continued line is joined with spaces of the same length, so that indexes hold.
  const text = file.text.replaceAll("\\\n", "  ");
  for (const { rule, does, patterns } of CONDUCT) {
    const message = `This ${does}. Check that the skill needs to.`;
    for (const pattern of patterns)
      for (const { index } of text.matchAll(pattern)) yield { rule, severity: "warn", index, message };
  }
}
