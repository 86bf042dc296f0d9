import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium =
  process.env.AIRLANE_CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // The only time limit, which ends a test that hangs.
  timeout: 600_000,
  expect: { timeout: 0 },
  use: {
    viewport: { width: 1366, height: 768 },
    permissions: ["clipboard-read", "clipboard-write"],
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium, args: ["--enable-unsafe-swiftshader", "--disable-quic"] },
  },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "screenshot", testMatch: "screenshot.ts" },
  ],
});
