import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";

interface Tunnel {
  to?: string;
  authorization?: string;
}

/** An HTTP proxy that opens tunnels to loopback alone, or refuses each with `status`. Closed when the test ends. */
export async function startProxy({ status = 200 } = {}): Promise<{ url: string; tunnels: Tunnel[] }> {
  const tunnels: Tunnel[] = [];
  const server = createServer().on("connect", ({ url, headers }, client) => {
    tunnels.push({ to: url, authorization: headers["proxy-authorization"] });
    client.write(`HTTP/1.1 ${status} -\r\n\r\n`);
    if (status !== 200) return void client.end();
    const target = connect(Number(url?.split(":")[1]), "127.0.0.1");
    pipeline(client, target, () => client.destroy());
    pipeline(target, client, () => target.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, tunnels };
}

/** A new key and certificate for 127.0.0.1, as PEM. */
export function selfSignedCertificate(): { key: string; cert: string } {
  const flags = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -subj /CN=test";
  const pem = execFileSync("openssl", [...flags.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    encoding: "utf8",
    stdio: "pipe",
  });
  const start = pem.indexOf("-----BEGIN CERTIFICATE");
  return { key: pem.slice(0, start), cert: pem.slice(start) };
}
