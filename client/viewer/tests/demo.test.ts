import { expect, test } from "./fixtures";

test("the demo shows a swarm, a jet, a ship, and a wall that can be blown open", async ({
  programs,
  screen,
}) => {
  const demo = programs.demo(await programs.server());
  await screen.open(await demo.url());
  // These come and go within seconds, so the test watches for them without waiting for the page to be idle.
  const status = (sight: string) => screen.page.locator(`dt:has(button:text-is("${sight}")) + dd`);
  const figure = async (sight: string) => parseInt(await screen.text(status(sight)));
  expect(await screen.legend("Level")).toContain("1 still part1 moving part");

  await screen.press("Swarm");
  expect(await screen.setting("target")).toEqual([76, 6, 228]);
  await expect(screen.entry("Agents")).toContainText("waiting");
  await expect(status("Swarm")).toHaveText(/^[4-8]\d of 80/);

  await screen.press("Ship");
  await expect(status("Ship")).toHaveText("0 of 8 aboard");
  await expect(status("Ship")).toHaveText("8 of 8 aboard");
  expect((await screen.setting("target"))[1]).toBeCloseTo(76, 0);

  await screen.enter("Id", 200);
  expect(await screen.fact("Order")).toBe("patrol 5 points");
  expect(await figure("Jet")).toBeGreaterThanOrEqual(22);

  await screen.press("Wall");
  expect([await figure("Wall"), await screen.counted("Holes")]).toEqual([0, 0]);
  await screen.page.keyboard.press("Space");
  await screen.until(async () => (await figure("Wall")) > 5);
  expect(await screen.counted("Holes")).toBe(1);
  expect(await screen.button("Wall").getAttribute("aria-pressed")).toBe("true");
});

test("the demo's tour goes on until the user does something", async ({ programs, screen }) => {
  const demo = programs.demo(await programs.server());
  await screen.page
    .context()
    .addInitScript(() => (window.matchMedia = () => ({ matches: false }) as MediaQueryList));
  await screen.page.clock.install();
  await screen.open(await demo.url());
  const watched = screen.page.locator(".sights [aria-pressed=true]");
  const wait = () => screen.page.clock.fastForward(11_000);
  await wait();
  await expect(watched).toHaveCount(1);
  await screen.page.keyboard.press("Shift");
  const last = await watched.textContent();
  expect(last).not.toBe("Hunt");
  await wait();
  await wait();
  expect(await watched.textContent()).toBe(last);
});

test("the demo goes on after its server restarts", async ({ programs, screen }) => {
  const server = await programs.server();
  const demo = programs.demo(server);
  await screen.open(await demo.url());
  await server.stop("SIGKILL");
  await expect(screen.page.getByLabel("Connection")).toContainText("Lost the world");
  await programs.server();
  await expect(screen.page.getByLabel("Connection")).toContainText("revision");
  await screen.until(async () => (await screen.counted("Agents")) > 100);
  const revision = await screen.connection();
  await screen.until(async () => (await screen.connection()) !== revision);
  await screen.page.close();
  expect(await demo.stop("SIGINT")).toBe(0);
});

test("the demo's hunters collect pickups, and chase the craft", async ({ programs, screen }) => {
  const demo = programs.demo(await programs.server());
  await screen.open(await demo.url(), { eye: "100,100,400", target: "100,0,100" });
  const score = async () =>
    (await screen.text("dt:has(button:text-is('Hunt')) + dd")).match(/\d+/g).map(Number);
  await screen.until(async () => (await score())[0] > 0);
  expect(await screen.legend("Bodies")).toMatch(/pickup.*tram.*your-craft/);

  // Either side of a wall, at the height of its middle hole.
  const across = (radius: number) =>
    programs.shell(
      `airlane route --world airlane-hunt --from 173,13.25,160 --to 187,13.25,160 --radius ${radius}`,
    ).length;
  expect(across(0.75)).toBe(14);
  expect(across(3.5)).toBeGreaterThan(40);

  const craft = () =>
    programs.list("airlane body list --world airlane-hunt").find(({ name }) => name === "craft");
  // Up from the yard, across the roofs to the city, and down among the hunters.
  for (const [key, isThere] of [
    ["r", () => craft().at[1] > 62],
    ["ArrowUp", () => craft().at[2] < 130],
    ["f", async () => (await score())[1] > 0],
  ] as const) {
    await screen.page.keyboard.down(key);
    await screen.until(isThere);
    await screen.page.keyboard.up(key);
  }

  await screen.page.getByRole("checkbox", { name: "Bodies" }).uncheck();
  expect(await screen.legend("Bodies")).toBeUndefined();

  // The page that loads next gets no report, and so has no voxel sizes in its menu.
  await screen.page.route("**/demo", (route) =>
    route.request().postDataJSON().steer
      ? route.fulfill({ headers: { "grpc-status": "14" } })
      : route.continue(),
  );
  await Promise.all([screen.page.waitForEvent("load"), screen.control("Voxel size").selectOption("2")]);
  expect(await screen.text("#facts")).toContain("voxel 2");
  const hash = () =>
    programs.list("airlane map list").find(({ name }) => /^airlane-hunt-\d+$/.test(name)).content_hash;
  const before = hash();
  await Promise.all([screen.page.waitForEvent("load"), screen.press("New city")]);
  expect(hash()).not.toBe(before);
  expect(await screen.text("#facts")).toContain("voxel 2");
  await screen.press("New trip");
  expect(await screen.verdict()).toContain("Complete");

  await screen.page.close();
  expect(await demo.stop("SIGINT")).toBe(0);
  expect(programs.list("airlane map list --all")).toEqual([]);
});
