import { join } from "node:path";
import { Tracking } from "../generated/airlane/v1/ticks_pb";
import { expect, test } from "./fixtures";
import { ACROSS, bakeYard, FROM_ABOVE, hostYard } from "./yard";

test("it follows a swarm", async ({ programs, screen }) => {
  const server = await programs.server();
  hostYard(programs);
  programs.start(
    "airlane",
    "load",
    "--world",
    "yard",
    "--server",
    server.address,
    "--agents",
    "40",
    "--obstacles",
    "3",
    "--tick-rate",
    "10",
    "--duration",
    "600",
  );
  await screen.open(await programs.viewWorld(await server.printed(/created world (swarm-\w+-1)\b/)));

  await screen.until(async () => (await screen.counted("Agents")) === 40);
  expect(await screen.counted("Obstacles")).toBe(3);
  await screen.until(async () => Number(await screen.fact("Paths a second")) > 0);
  await screen.until(async () => /^≤ [\d.]+ [µm]?s$/.test(await screen.fact("Latency, p99")));
  const revision = await screen.connection();
  await screen.until(async () => (await screen.connection()) !== revision);

  await screen.open(screen.page.url().split("#")[0], ACROSS);
  const caption = await screen.text("caption");
  expect(caption).toMatch(/^Searched at revision \d+, and counted at \d+$/);
  await screen.page.locator("table").evaluate((table) => {
    new MutationObserver(() => table.ariaBusy === "true" && (table.title = "dimmed")).observe(table, {
      attributeFilter: ["aria-busy"],
    });
  });
  await screen.until(async () => (await screen.text("caption")) !== caption);
  expect(await screen.page.locator("table").getAttribute("title")).toBeNull();

  await screen.page.getByRole("checkbox", { name: "Obstacles" }).uncheck();
  const first = await screen.picture();
  await screen.until(async () => (await screen.picture()) !== first);
  await screen.page.getByRole("checkbox", { name: "Agents", exact: true }).uncheck();
  expect(await screen.legend("Agents")).toBeUndefined();
});

test("it draws the paths that a game tracks", async ({ programs, screen }) => {
  await programs.server();
  hostYard(programs);
  await screen.open(await programs.viewWorld("yard"), FROM_ABOVE);
  const empty = await screen.picture();
  const query = { start: { x: 10, y: 3, z: 24 }, goal: { x: 54, y: 3, z: 24 } };
  programs.tick({ world: "yard", requests: [{ id: 1n, agent: 7n, tracking: Tracking.NOTIFY, query }] });
  await screen.until(async () => (await screen.counted("Tracked paths")) === 1);
  expect(await screen.picture()).not.toBe(empty);
  await screen.page.getByRole("checkbox", { name: "Tracked paths" }).uncheck();
  expect(await screen.legend("Tracked paths")).toBeUndefined();
});

test("it loses the server, and recovers", async ({ programs, screen }) => {
  const server = await programs.server();
  hostYard(programs);
  await screen.open(await programs.viewWorld("yard"), ACROSS);
  expect(await screen.verdict()).toContain("Complete");
  const clear = await screen.pathLength();

  await server.stop("SIGKILL");
  expect(await screen.connection()).toContain("Lost the world");
  await screen.page.getByRole("checkbox", { name: "Boxes" }).check();

  await programs.server();
  // The viewer's program connects again in its own time.
  await screen.until(async () => (await screen.connection()).includes('"yard"'));
  hostYard(programs);
  programs.shell("airlane obstacle add rock --world yard --at 21,4,17 --sphere 4");
  expect(await screen.connection()).toBe("revision 1");
  expect(await screen.pathLength()).toBeGreaterThan(clear + 0.5);
  expect(await screen.counted("Merged boxes")).toBeGreaterThan(0);

  programs.shell("airlane obstacle add door --world yard --at 32,7,8 --box 4,20,12");
  expect(await screen.verdict()).toContain("unreachable");
  expect(await screen.texts("tbody td:last-child")).toEqual(["none", "none", "none"]);
});

test("a server that hangs shows as lost, and an edit meanwhile gets a notice", async ({
  programs,
  screen,
}) => {
  const server = await programs.server();
  hostYard(programs);
  await screen.open(await programs.viewWorld("yard", "--allow-edits"), ACROSS);
  await screen.press("Add an obstacle");
  const pixel = await screen.pixelOf([21, 0, 17]);
  const link = screen.page.getByLabel("Connection");

  server.signal("SIGSTOP");
  // The call's own deadline would give another message.
  await expect(link).toContainText("Lost the world");
  expect(await link.textContent()).toContain("no answer has come");
  expect(await screen.page.locator("[aria-busy=true]", { hasText: /Latency|Expanded/ }).count()).toBe(2);
  await screen.page.mouse.click(...pixel);
  await screen.page.waitForFunction("notices.length > 0");
  expect(await screen.notice()).toContain("The edit was not made");

  server.signal("SIGCONT");
  await expect(link).toHaveText("revision 0");
  expect(await screen.verdict()).toContain("Complete");
  expect(await screen.page.locator("[aria-busy=true]").count()).toBe(0);
});

test("edits to a live world are undone, the last first", async ({ programs, screen }) => {
  await programs.server();
  hostYard(programs);
  programs.shell(
    "airlane obstacle add rock --world yard --at 20,4,20 --box 8,8,8 --rotation 0,0.6,0,0.8 --tag a --tag b --threshold 1",
  );
  const obstacles = async () => {
    await screen.idle();
    return programs.list("airlane obstacle list --world yard").map((each) => ({ ...each, revision: 0 }));
  };
  await screen.open(await programs.viewWorld("yard", "--allow-edits"), FROM_ABOVE);
  const states = [await obstacles()];
  await screen.carry([20, 4, 20], [50, 4, 20]);
  states.push(await obstacles());
  await screen.press("Remove");
  states.push(await obstacles());
  await screen.press("Add an obstacle");
  await screen.click([21, 0, 17]);
  expect([...states, await obstacles()].map(({ length }) => length)).toEqual([1, 1, 0, 1]);

  await screen.page.keyboard.press("Control+z");
  expect(await obstacles()).toEqual(states.pop());
  while (states.length > 0) {
    await screen.press("Undo");
    expect(await obstacles()).toEqual(states.pop());
  }
  expect(await screen.button("Undo").isDisabled()).toBe(true);
});

test("it works over TLS, with the rights of its token", async ({ programs, screen }) => {
  await programs.secureServer();
  programs.takeRole("admin");
  hostYard(programs);
  for (const [role, added] of [
    ["query", 0],
    ["update", 1],
  ] as const) {
    programs.takeRole(role);
    await screen.open(await programs.viewWorld("yard", "--allow-edits"), ACROSS);
    expect(await screen.pathLength()).toBeGreaterThan(44);
    await screen.press("Add an obstacle");
    await screen.click([21, 0, 17]);
    expect(await screen.counted("Obstacles")).toBe(added);
    if (added === 0) expect(await screen.notice()).toContain("update");
    expect(await screen.copied("Copy the route command")).not.toContain("token-of");
  }
});

test("a live world takes edits only with --allow-edits", async ({ programs, screen }) => {
  await programs.server();
  hostYard(programs);
  programs.shell("airlane obstacle add rock --world yard --at 20,4,20 --box 8,8,8 --rotation 0,0.6,0,0.8");
  const rock = () => programs.shell("airlane obstacle list --world yard");

  await screen.open(await programs.viewWorld("yard"), FROM_ABOVE);
  expect(await screen.page.getByText("read-only").isVisible()).toBe(true);
  expect(await screen.texts(screen.button("Add an obstacle"))).toEqual([]);
  await screen.drag([20, 4, 20], [50, 4, 20]);
  await screen.idle();
  expect(rock().revision).toBe(1);

  await screen.open(await programs.viewWorld("yard", "--allow-edits"), FROM_ABOVE);
  await screen.carry([20, 4, 20], [50, 4, 20]);
  await screen.idle();
  expect(rock().at[0]).toBeCloseTo(50, 0);
  expect(rock().rotation[1]).toBeCloseTo(0.6);
});

test("a drag on a wall orbits, and leaves the obstacle behind it alone", async ({ programs, screen }) => {
  await programs.server();
  hostYard(programs);
  programs.shell("airlane obstacle add rock --world yard --at 44,6,28 --sphere 4");
  const rock = () => programs.shell("airlane obstacle list --world yard");
  const url = await programs.viewWorld("yard", "--allow-edits");
  const facingTheWall = { eye: "16,8,28", target: "44,6,28" };

  await screen.open(url, facingTheWall);
  await screen.drag([44, 6, 28], [44, 6, 34]);
  expect(await screen.setting("eye")).not.toEqual([16, 8, 28]);
  expect(rock().revision).toBe(1);

  await screen.reopen(`${url}#eye=16,8,28&target=44,6,28`);
  await screen.idle();
  await screen.page.getByRole("checkbox", { name: "Level", exact: true }).uncheck();
  await screen.carry([44, 6, 28], [44, 6, 34]);
  await screen.idle();
  expect(rock().at[2]).toBeCloseTo(34, 0);
});

test("beyond loopback, the page works under its secret", async ({ programs, screen }) => {
  const viewer = programs.start(
    "airlane",
    "view",
    "--map",
    join(programs.folder, bakeYard(programs)),
    "--listen",
    "0.0.0.0:0",
  );
  const url = (await viewer.url()).replace("localhost", "127.0.0.1");
  expect(url).toMatch(/:\d+\/[0-9a-f]{32}\/$/);
  await screen.open(url, ACROSS);
  expect(await screen.pathLength()).toBeGreaterThan(44);
  expect(await screen.copied("Copy a link")).toContain(url);
});
