import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium =
  process.env.AIRLANE_CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();

// With no graphics card, each frame is drawn in software. Hence the patience.
export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1366, height: 768 },
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium, args: ["--enable-unsafe-swiftshader", "--disable-quic"] },
  },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "screenshot", testMatch: "screenshot.ts" },
  ],
});
