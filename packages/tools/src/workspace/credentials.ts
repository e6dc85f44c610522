import { join } from "node:path";

const STORES = [
  // Keys, keyrings and password managers
  ".ssh .gnupg .pki .password-store .local/share/keyrings .local/share/kwalletd .1password .config/op",
  ".config/sops .vault-token Library/Keychains",
  // Clouds, containers and databases
  ".aws .azure .config/gcloud .oci .config/doctl .fly .kube .terraform.d/credentials.tfrc.json .s3cfg .boto",
  ".config/rclone .docker .colima .lima .orbstack .rd .config/containers/auth.json .pgpass .my.cnf",
  // Code hosts and package registries
  ".netrc .git-credentials .git-credential-cache .cache/git/credential .config/git/credentials .config/gh",
  ".config/glab-cli .config/hub .npmrc .yarnrc.yml .pypirc .cargo/credentials .cargo/credentials.toml",
  ".gem/credentials .m2/settings.xml .gradle/gradle.properties .cache/huggingface/token",
  // Other agents
  ".claude.json .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .pi/agent/auth.json",
  ".config/github-copilot .local/share/opencode/auth.json",
  // Browsers and shell histories
  ".mozilla .config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge .config/vivaldi",
  "snap/firefox/common/.mozilla snap/chromium/common/chromium Library/Cookies Library/Safari",
  "Library/Containers/com.apple.Safari .bash_history .zsh_history .zsh_sessions",
];
const MAC_BROWSERS = [
  "Google/Chrome",
  "Chromium",
  "Firefox",
  "BraveSoftware",
  "Microsoft Edge",
  "Arc",
  "Vivaldi",
];

/** The usual places where a home folder keeps secrets. */
export function credentialStores(home: string | undefined): string[] {
  const stores = [
    ...STORES.flatMap((line) => line.split(" ")),
    ...MAC_BROWSERS.map((browser) => `Library/Application Support/${browser}`),
  ];
  return home ? stores.map((store) => join(home, store)) : [];
}
