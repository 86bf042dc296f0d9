import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { PerspectiveCamera, Vector3 } from "three";
import { Programs } from "./programs";

/** The page, as its user knows it. Whatever reads it or points at it first waits until it is idle. */
export class Screen {
  constructor(public page: Page) {}

  /** Waits until the page has seen the world as it is now, and has shown all that follows. */
  idle() {
    return this.page.evaluate("idle()");
  }

  /** Watches a world that another program moves, until that program has brought `condition` about. */
  async until(condition: () => boolean | Promise<boolean>) {
    do await this.idle();
    while (!(await condition()));
  }

  /** Follows a link: in the same tab if that already shows the viewer at `url`, and otherwise in a new one. */
  async open(url: string, link: Record<string, string | number> = {}) {
    const pairs = Object.entries(link).map((pair) => pair.join("="));
    const address = `${url}#${pairs.join("&")}`;
    await (this.page.url().startsWith(url) ? this.page.goto(address) : this.reopen(address));
    expect(await this.connection()).toContain("revision");
    expect(await this.legend("Level")).toContain("piece");
  }

  /** Closes the page, and opens a link in a new tab. */
  async reopen(link: string) {
    await this.page.close();
    this.page = await this.page.context().newPage();
    await this.page.goto(link);
  }

  /** The text of each element that matches. */
  async texts(elements: string | Locator) {
    await this.idle();
    return (typeof elements === "string" ? this.page.locator(elements) : elements).allTextContents();
  }

  /** The text of the first, if there is one. */
  async text(elements: string | Locator) {
    return (await this.texts(elements))[0];
  }

  connection() {
    return this.text(this.page.getByLabel("Connection"));
  }

  verdict() {
    return this.text(this.page.getByLabel("Verdict"));
  }

  /** The last notice, even if it has gone. */
  notice() {
    return this.page.evaluate<string>("notices.at(-1)");
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name: string) {
    await this.idle();
    await this.button(name).click();
  }

  control(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  async valueOf(label: string) {
    await this.idle();
    return this.control(label).inputValue();
  }

  /** The legend's entry whose title starts so. */
  entry(title: string) {
    const heading = this.page.locator(".heading", { hasText: new RegExp(`^${title}`) });
    return this.page.locator(".legend li", { has: heading });
  }

  legend(title: string) {
    return this.text(this.entry(title));
  }

  /** The number beside a title of the legend, or 0. */
  async counted(title: string) {
    const note = (await this.text(this.entry(title).locator(".note"))) ?? "";
    return parseInt(note.replaceAll(",", "")) || 0;
  }

  async fact(name: string) {
    return (await this.text(`dt:text-is("${name}") + dd`)) ?? "";
  }

  holdup() {
    return this.text(this.control("Holdup"));
  }

  async enter(label: string, text: string | number) {
    await this.idle();
    await this.control(label).fill(String(text));
    if ((await this.control(label).getAttribute("type")) !== "range") await this.control(label).blur();
  }

  async pathLength() {
    return Number((await this.verdict()).match(/Complete: ([\d.]+) long/)?.[1]);
  }

  /** What the canvas shows, idle or not. */
  async frame() {
    return (await this.page.locator("canvas").screenshot()).toString("base64");
  }

  async picture() {
    await this.idle();
    return this.frame();
  }

  async drawCalls() {
    return parseInt(await this.text("#draws"));
  }

  /** Stops the page's time while `look` runs, so that only `page.clock.runFor` moves an animation on. */
  async inStoppedTime(look: () => Promise<void>) {
    await this.idle();
    const anHour = 3_600_000;
    await this.page.clock.pauseAt((await this.page.evaluate(() => Date.now())) + anHour);
    await look();
    await this.page.clock.resume();
  }

  async copied(button: string) {
    await this.press(button);
    await this.idle();
    const text = await this.page.evaluate(() => navigator.clipboard.readText());
    expect(text).toMatch(button.includes("link") ? /^http/ : /^airlane/);
    expect(await this.notice()).toBe(`Copied ${text}`);
    return text;
  }

  /** A setting, as numbers, from the link that the page copies. */
  async setting(name: string) {
    const link = new URLSearchParams((await this.copied("Copy a link")).split("#")[1]);
    return link.get(name)?.split(",").map(Number);
  }

  /** Where a point of the world is on the screen. The address must give the camera, and y must be up. */
  async pixelOf(point: number[]): Promise<[number, number]> {
    await this.idle();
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
    const [start, end] = [await this.pixelOf(from), await this.pixelOf(to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 4 });
    await this.page.mouse.up();
  }

  /** Drags what the page offers to the pointer at `from`. */
  async carry(from: number[], to: number[]) {
    await this.page.mouse.move(...(await this.pixelOf(from)));
    await this.idle();
    expect(await this.page.locator("canvas").evaluate(({ style }) => style.cursor)).toBe("grab");
    await this.drag(from, to);
  }
}

/** Runs in the page. A notice goes after a few seconds, so this lists each in `notices`. */
function keepNotices() {
  const notices: string[] = [];
  Object.assign(window, { notices });
  addEventListener("DOMContentLoaded", () =>
    new MutationObserver((changes) =>
      notices.push(...changes.flatMap(({ addedNodes }) => [...addedNodes].map((node) => node.textContent))),
    ).observe(document.querySelector("[role=alert]"), { childList: true }),
  );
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
    await context.addInitScript(keepNotices);
    context.setDefaultTimeout(0);
    await use(new Screen(page));
    expect(faults, `with the files of ${programs.folder}`).toEqual([]);
  },
});

export { expect };
