import fc from "fast-check";
import { expect, test } from "vitest";
import { maskCredentials, maskData } from "./mask.ts";

const FORMS = [
  "token: §",
  "Authorization: Bearer §",
  'curl -H "authorization: basic §" localhost',
  "the password for staging is §",
  "The API key for the billing service is §.",
  "Log in as admin with password §",
  "log in with deploy / §",
  "set the database password to §, then restart",
  "§ is the staging password",
  "X-Api-Key: §",
  "secret => '§'",
  "pwd: §",
  "export GITHUB_TOKEN=§",
  "const apiKey = “§”;",
  "<password>§</password>",
  "GET /orders?token=§",
  "machine ci login bot password §",
  "curl -s -u admin:§ localhost",
  "mysql -u root -p§ shop",
  "sshpass -p § ssh build",
  "redis-cli -h cache -a §",
  "docker login -u bot -p § registry",
  "Cookie: §",
  "Here is the token:\n\n§",
  "API key:\n```\n§\n```",
  "- name: DB_PASSWORD\n  value: §\n",
  "STRIPE_KEY=§",
  "secret_key_base: §",
  "CREATE USER bob IDENTIFIED BY '§';",
  "echo § | docker login --password-stdin",
  "get(url, auth=('bob', '§'))",
  "https://me:§@example.com/repo.git",
  '{\\"client_secret\\": \\"§\\"}',
];

test.each(FORMS)("masks the value in: %s", (form) => {
  for (const secret of ["zq81LmPx03Vb", "Xy7pw0rd4", "Tr0ub4dor&3"])
    expect(maskCredentials(form.replace("§", () => secret))).toBe(form.replace("§", "[masked]"));
});

test.each(["\t", "\u00a0"])("takes %j for a space", (space) => {
  for (const form of FORMS.map((each) => each.replaceAll(" ", space)))
    expect(maskCredentials(form.replace("§", "Xy7pw0rd4"))).toBe(form.replace("§", "[masked]"));
});

test.each([
  ["password: §", "swordfish"],
  ["the password is §", "Sunshine!"],
  ["the password is §", "1234qwer"],
  ["password: §", "MY_PASS_2024"],
  ["token: §", "48213907"],
  ["DB_PASSWORD=§", "yourmom123"],
  ["DB_PASSWORD=§", "$Xy7pw0rd"],
  ["DB_PASSWORD=§", "Xy7(pw0rd"],
  ["SECRET_KEY = '§'", "abc def ghi"],
  ["ALTER ROLE bob WITH PASSWORD '§'", "swordfish"],
  ["os.environ['API_TOKEN'] = '§'", "abcdefghij"],
])("masks a value that does not look like a secret in: %s", (form, secret) => {
  expect(maskCredentials(form.replace("§", () => secret))).toBe(form.replace("§", "[masked]"));
});

test.each([
  "The CI cache key is node20-linux, and the auth service runs on k8s-prod2.",
  "Set the primary key to user_id2, and max_token: 4096",
  "The password is required.",
  "PGPASSWORD=$DB_PASSWORD psql",
  "`Unexpected token: export` means that Jest met ESM.",
  "The password is in the vault, and the key is ed25519.",
  "Tokens are signed with hs256 and expire after 3600s.",
  "The signing key is in ~/.ssh/id_ed25519, or certs/dev2.pem.",
  "The token for CI is GH_TOKEN_2.",
  "function login(user: string, password: string) {}",
  "const token = lexer.next(); connect(password=password, api_key=settings.key)",
  "for (const key of keys) total += weights[key] * 1e10;",
  "The cache key changed in commit 3fa91c2b, for v20.19.1.",
  "**Key principles:** see the **Auth coverage** section, and export API_KEY=your_key_here",
  "docker run -p 8080:80 nginx",
])("leaves alone: %s", (text) => {
  expect(maskCredentials(text)).toBe(text);
});

test("masks data by its fields' names too, and keeps its shape", () => {
  const data = {
    password: "hunter",
    tokens: 12,
    steps: [{ command: "PGPASSWORD=hunter2 psql" }],
    key: "skill:a",
    code: "END_TOKEN = 4",
  };
  expect(maskData(data)).toEqual({
    ...data,
    password: "[masked]",
    steps: [{ command: "PGPASSWORD=[masked] psql" }],
  });
});

test("masks a value that stands between another's name and its value", () => {
  expect(maskCredentials("after login, redis-cli -a Xy7pw0rd4; ssh -p zq81LmPx03Vb")).not.toMatch(/Xy7|zq81/);
});

test("masking twice changes nothing more, and no line is lost", () => {
  const piece = fc.constantFrom(
    ...FORMS.map((form) => form.replace("§", "zq81LmPx03Vb") + (form.includes("\n") ? "\n" : "")),
    "word",
    "\n",
    "key",
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join(" ");
      const masked = maskCredentials(text);
      expect(masked).not.toContain("zq81LmPx03Vb");
      expect(masked.split("\n")).toHaveLength(text.split("\n").length);
      expect(maskCredentials(masked)).toBe(masked);
    }),
  );
});
