import { linkSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratchFolder, skillText } from "@metier/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { SkillLoader } from "./loader.ts";

const EXT4_OVERLAY_TMPFS = [0xef53, 0x794c7630, 0x01021994];
const isWatchable = process.platform === "linux" && EXT4_OVERLAY_TMPFS.includes(statfsSync(tmpdir()).type);

test.runIf(isWatchable)(
  "a watched loader looks at no file while it is quiet, and at all of them after ten seconds",
  async () => {
    const files = Array.from({ length: 210 }, (_, index) => [
      `skills/s${index}/SKILL.md`,
      skillText(`s${index}`, "Old."),
    ]);
    const folder = scratchFolder(Object.fromEntries(files));
    // A write through a hard link raises no event in the skill's folder.
    linkSync(join(folder, "skills/s1/SKILL.md"), join(folder, "twin.md"));
    const now = vi.spyOn(performance, "now").mockReturnValue(0);
    const loader = new SkillLoader({ roots: [{ path: join(folder, "skills"), scope: "user" }], watch: true });
    onTestFinished(() => {
      loader.close();
      now.mockRestore();
    });
    // A file's times are not trusted until the coarsest clock has ticked.
    await sleep(2_100);
    expect(loader.load()).toBe(loader.load());

    writeFileSync(join(folder, "twin.md"), skillText("s1", "New."));
    expect(loader.load().get("s1")?.description).toBe("Old.");
    now.mockReturnValue(10_000);
    expect(loader.load().get("s1")?.description).toBe("New.");
  },
);
