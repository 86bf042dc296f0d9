import { expect, test } from "./fixtures";
import { ACROSS, FROM_ABOVE, hostYard } from "./yard";

test("it follows a swarm", async ({ programs, screen }) => {
  const { address } = await programs.server();
  hostYard(programs);
  programs.start(
    "airlane",
    "load",
    "--world",
    "yard",
    "--server",
    address,
    "--agents",
    "40",
    "--obstacles",
    "3",
    "--tick-rate",
    "10",
    "--duration",
    "200",
  );
  const swarm = () => programs.list("airlane world list").find(({ id }) => /^swarm-.*-1$/.test(id))?.id;
  await expect.poll(swarm).toBeDefined();
  await screen.open(await programs.viewWorld(swarm()));

  await expect.poll(() => screen.counted("Tracked paths")).toBeGreaterThan(20);
  await expect.poll(() => screen.counted("Obstacles")).toBe(3);
  await expect.poll(async () => Number(await screen.fact("Paths a second"))).toBeGreaterThan(0);
  await expect.poll(() => screen.fact("Latency, p99")).toMatch(/^≤ [\d.]+ [µm]?s$/);
  await expect(screen.connection).not.toHaveText(await screen.connection.textContent());

  await screen.page.getByRole("checkbox", { name: "Obstacles" }).uncheck();
  const shot = async () => (await screen.page.locator("canvas").screenshot()).toString("base64");
  const first = await shot();
  await expect.poll(async () => (await shot()) === first).toBe(false);
  await screen.page.getByRole("checkbox", { name: "Tracked paths" }).uncheck();
  await expect(screen.legend("Tracked paths")).toHaveCount(0);
});

test("it loses the server, and recovers", async ({ programs, screen }) => {
  const server = await programs.server();
  hostYard(programs);
  await screen.open(await programs.viewWorld("yard"), ACROSS);
  await expect(screen.verdict).toContainText("Complete");
  const clear = await screen.pathLength();

  await server.stop("SIGKILL");
  await expect(screen.connection).toContainText("Lost the world");
  await screen.page.getByRole("checkbox", { name: "Boxes" }).check();

  await programs.server();
  await expect(screen.connection).toContainText('"yard"');
  hostYard(programs);
  programs.shell("airlane obstacle add rock --world yard --at 21,4,17 --sphere 4");
  await expect(screen.connection).toHaveText("revision 1");
  await expect.poll(() => screen.pathLength()).toBeGreaterThan(clear + 0.5);
  await expect.poll(() => screen.counted("Merged boxes")).toBeGreaterThan(0);

  programs.shell("airlane obstacle add door --world yard --at 32,7,8 --box 4,20,12");
  await expect(screen.verdict).toContainText("unreachable");
  await expect(screen.page.locator("tbody td:last-child")).toHaveText(["none", "none", "none"]);
});

test("a live world takes edits only with --allow-edits", async ({ programs, screen }) => {
  await programs.server();
  hostYard(programs);
  programs.shell("airlane obstacle add rock --world yard --at 20,4,20 --box 8,8,8 --rotation 0,0.6,0,0.8");
  const rock = () => programs.shell("airlane obstacle list --world yard");

  await screen.open(await programs.viewWorld("yard"), FROM_ABOVE);
  await expect(screen.page.getByText("read-only")).toBeVisible();
  await expect(screen.page.getByRole("button", { name: "Add an obstacle" })).toHaveCount(0);
  await screen.drag([20, 4, 20], [50, 4, 20]);
  expect(rock().revision).toBe(1);

  await screen.open(await programs.viewWorld("yard", "--allow-edits"), FROM_ABOVE);
  await screen.carry([20, 4, 20], [50, 4, 20]);
  await expect.poll(() => rock().at[0]).toBeCloseTo(50, 0);
  expect(rock().rotation[1]).toBeCloseTo(0.6);
});

test("the demo's hunters collect pickups, and chase the craft", async ({ programs, screen }) => {
  const demo = await programs.demo();
  await screen.open(await demo.url(), { eye: "100,100,400", target: "100,0,100" });
  await expect(screen.legend("Bodies")).toContainText(/large-hunter.*pickup.*small-hunter.*your-craft/);
  await expect.poll(() => screen.fact("Pickups")).toMatch(/^[1-9]\d* by small, [1-9]\d* by large$/);

  // Either side of a wall, at the height of its middle hole.
  const across = (radius: number) =>
    programs.shell(
      `airlane route --world airlane-hunt --from 173,13.25,160 --to 187,13.25,160 --radius ${radius}`,
    ).length;
  expect(across(0.75)).toBe(14);
  expect(across(3.5)).toBeGreaterThan(40);

  const craft = () =>
    programs.list("airlane body list --world airlane-hunt").find(({ name }) => name === "craft");
  // From its corner, across the roofs to the middle.
  for (const key of ["ArrowUp", "ArrowLeft"]) await screen.page.keyboard.down(key);
  await expect
    .poll(() => craft().at[0], {
      intervals: [100],
    })
    .toBeLessThan(130);
  for (const key of ["ArrowUp", "ArrowLeft"]) await screen.page.keyboard.up(key);
  await screen.page.keyboard.down("f");
  await expect.poll(async () => Number(await screen.fact("Times caught"))).toBeGreaterThan(0);
  await screen.page.keyboard.up("f");

  await screen.page.getByRole("checkbox", { name: "Bodies" }).uncheck();
  await expect(screen.legend("Bodies")).toHaveCount(0);

  // The page that loads next gets no report, and so has no voxel sizes in its menu.
  await screen.page.route("**/demo", (route) => route.request().postDataJSON().steer || route.continue());
  await screen.control("Voxel size").selectOption("2");
  await expect(screen.page.locator("#facts")).toContainText("voxel 2");
  const hash = () => programs.shell("airlane map list").content_hash;
  const before = hash();
  await Promise.all([screen.page.waitForEvent("load", { timeout: 60_000 }), screen.press("New city")]);
  expect(hash()).not.toBe(before);
  await expect(screen.page.locator("#facts")).toContainText("voxel 2");
  await screen.press("New trip");
  await expect(screen.verdict).toContainText("Complete");

  await screen.page.close();
  expect(await demo.stop("SIGINT")).toBe(0);
  expect(programs.list("airlane map list")).toEqual([]);
});
