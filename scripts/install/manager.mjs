// A skill manager of somebody else's, on @metier/library alone.
import { openLibrary } from "@metier/library";

const library = openLibrary();
const source = await library.installer.fetch(process.argv[2]);
await (await source.plan({ all: true })).apply();

const { registry } = await library.read();
const { skills: scans } = await library.gate.scan(registry.all().map(({ path }) => path));
console.log(scans.map(({ verdict }) => verdict).join());

await (await library.changes.planPromote("notes")).apply();
await (await library.changes.planRevert("notes", { to: 1 })).apply();
const { versions } = await library.changes.history("notes");
console.log(versions.map(({ action, status }) => `${action} ${status}`).join());
await library.close();
