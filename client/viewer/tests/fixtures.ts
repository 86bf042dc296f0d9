import { test as base, expect, type Page } from "@playwright/test";
import { PerspectiveCamera, Vector3 } from "three";
import { Programs } from "./programs";

/** The page, as its user knows it. */
export class Screen {
  constructor(public page: Page) {}

  /** Follows a link: in the same tab if that already shows the viewer at `url`, and otherwise in a new one. */
  async open(url: string, link: Record<string, string | number> = {}) {
    const pairs = Object.entries(link).map((pair) => pair.join("="));
    const address = `${url}#${pairs.join("&")}`;
    await (this.page.url().startsWith(url) ? this.page.goto(address) : this.reopen(address));
    await expect(this.connection).toContainText("revision");
    await expect(this.legend("Level")).toContainText("piece");
  }

  /** Closes the page, and opens a link in a new tab. */
  async reopen(link: string) {
    await this.page.close();
    this.page = await this.page.context().newPage();
    await this.page.goto(link);
  }

  get connection() {
    return this.page.getByLabel("Connection");
  }

  get verdict() {
    return this.page.getByLabel("Verdict");
  }

  press(name: string) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  control(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** The entry whose title starts so. */
  legend(title: string) {
    const heading = this.page.locator(".heading", { hasText: new RegExp(`^${title}`) });
    return this.page.locator(".legend li", { has: heading });
  }

  /** The number beside a title of the legend, or 0. */
  async counted(title: string) {
    const [note = ""] = await this.legend(title).locator(".note").allTextContents();
    return parseInt(note.replaceAll(",", "")) || 0;
  }

  async fact(name: string) {
    return (await this.page.locator(`dt:text-is("${name}") + dd`).allTextContents())[0] ?? "";
  }

  async pathLength() {
    return Number((await this.verdict.textContent()).match(/Complete: ([\d.]+) long/)?.[1]);
  }

  /** The picture, once it has stopped changing. */
  async picture() {
    let [before, now] = ["", "-"];
    await expect(async () => {
      [before, now] = [now, (await this.page.locator("canvas").screenshot()).toString("base64")];
      expect(now === before).toBe(true);
    }).toPass({ intervals: [100] });
    return now;
  }

  async drawCalls() {
    await this.picture();
    return parseInt(await this.page.locator("#draws").textContent());
  }

  async copied(button: string) {
    await this.press(button);
    await expect(this.page.getByRole("alert")).toContainText(
      button.includes("link") ? "Copied http" : "Copied airlane",
    );
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** A setting, as numbers, from the link that the page copies. */
  async setting(name: string) {
    const link = new URLSearchParams((await this.copied("Copy a link")).split("#")[1]);
    return link.get(name)?.split(",").map(Number);
  }

  /** Where a point of the world is on the screen. The address must give the camera, and y must be up. */
  async pixelOf(point: number[]): Promise<[number, number]> {
    const link = new URLSearchParams(this.page.url().split("#")[1]);
    const vector = (name: string) => new Vector3(...link.get(name).split(",").map(Number));
    const { x, y, width, height } = await this.page.locator("canvas").boundingBox();
    const camera = new PerspectiveCamera(45, width / height);
    camera.position.copy(vector("eye"));
    camera.lookAt(vector("target"));
    camera.updateMatrixWorld();
    const seen = new Vector3(...point).project(camera);
    return [x + ((1 + seen.x) * width) / 2, y + ((1 - seen.y) * height) / 2];
  }

  async click(point: number[]) {
    await this.page.mouse.click(...(await this.pixelOf(point)));
  }

  async drag(from: number[], to: number[]) {
    await this.page.mouse.move(...(await this.pixelOf(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.pixelOf(to)), { steps: 4 });
    await this.page.mouse.up();
  }

  /** Drags what is at `from`, once the page shows it there. */
  async carry(from: number[], to: number[]) {
    await expect(async () => {
      await this.page.mouse.move(...(await this.pixelOf(from)));
      expect(await this.page.locator("canvas").evaluate(({ style }) => style.cursor)).toBe("grab");
    }).toPass({ timeout: 60_000 });
    await this.drag(from, to);
  }
}

/**
 * Chromium fetches the icon again whenever the address changes. If the tab has left for another origin by then, the
 * next page's security policy refuses it, with an error in the console. This makes that rare failure a certain one.
 */
function keepToOneOrigin(tab: Page, faults: string[]) {
  const origins = new Set<string>();
  tab.on("framenavigated", (frame) => {
    origins.add(new URL(frame.url()).origin);
    if (origins.size > 1) faults.push(`a tab left its origin for ${frame.url()}; use Screen.open`);
  });
}

/** Every test fails on an error in the console, on a dialog, and on a request to anywhere but loopback. */
export const test = base.extend<{ programs: Programs; screen: Screen }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  programs: async ({}, use) => {
    const programs = new Programs();
    await use(programs);
    await programs.stopAll();
  },
  // It takes `programs` so that they outlast the page.
  screen: async ({ context, page, programs }, use) => {
    const faults: string[] = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (event) => faults.push(String(event.error().stack)));
    context.on("dialog", (dialog) => faults.push(dialog.message()));
    context.on(
      "request",
      (request) => request.url().startsWith("http://127.0.0.1:") || faults.push(request.url()),
    );
    context.on("page", (tab) => keepToOneOrigin(tab, faults));
    await use(new Screen(page));
    expect(faults, `with the files of ${programs.folder}`).toEqual([]);
  },
});

export { expect };
