import { expect, test } from "./fixtures";
import { ACROSS, bakeYard, DOOR, EAST, FROM_ABOVE, SEALED, WEST } from "./yard";

test("two clicks give the path that the copied command gives", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), FROM_ABOVE);
  await screen.click(WEST);
  await screen.click(EAST);
  expect(await screen.verdict()).toContain("Complete");
  // By way of the door, where a straight line would be 44 long.
  expect(await screen.pathLength()).toBeGreaterThan(50);
  expect(await screen.pathLength()).toBeLessThan(53);

  await screen.page.getByText("Search options").click();
  await screen.control("Radius").fill("2");
  await screen.control("Radius").blur();
  await screen.control("Graph").selectOption("leaves");
  await screen.control("Smoothing").selectOption("none");
  const route = programs.shell(await screen.copied("Copy the route command"));
  expect(route.length).toBeGreaterThan(54);
  expect(await screen.pathLength()).toBeCloseTo(route.length, 1);
  expect(await screen.counted("Expanded cells")).toBe(route.expansions);
});

test("the table has what `compare` finds on each graph", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), ACROSS);
  const rows = screen.page.locator("tbody tr");
  expect(await screen.texts(rows)).toHaveLength(3);
  expect(await screen.text(rows)).not.toContain("…");
  for (const [i, graph] of ["boxes", "leaves", "voxels"].entries()) {
    const wanted = programs.shell(
      `airlane compare --map yard.airmap --from ${ACROSS.from} --to ${ACROSS.to} --setting graph=${graph}`,
    );
    const [cells, expansions, , length] = (await screen.texts(rows.nth(i).locator("td"))).map((text) =>
      Number(text.replaceAll(",", "")),
    );
    expect([cells, expansions]).toEqual([wanted.cells, wanted.expansions]);
    expect(length).toBeCloseTo(wanted.length, 1);
  }
});

test("an obstacle changes the path when it is dropped, dragged and removed", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), ACROSS);
  expect(await screen.verdict()).toContain("Complete");
  const clear = await screen.pathLength();

  await screen.press("Add an obstacle");
  await screen.control("Width").fill("8");
  await screen.click([21, 0, 17]);
  expect(await screen.pathLength()).toBeGreaterThan(clear + 0.5);
  expect(await screen.counted("Chunks changed")).toBeGreaterThan(0);

  await screen.carry([21, 4, 17], [50, 4, 40]);
  expect(await screen.pathLength()).toBe(clear);
  await screen.carry([50, 4, 40], [43, 4, 17]);
  expect(await screen.pathLength()).toBeGreaterThan(clear + 0.5);

  await screen.page.keyboard.press("Delete");
  expect(await screen.pathLength()).toBe(clear);
  expect(await screen.legend("Obstacles")).toBeUndefined();
});

test("an end can be dragged along and lifted", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), ACROSS);
  await screen.drag([54, 3, 24], [20, 3, 24]);
  expect(await screen.pathLength()).toBeCloseTo(10, 0);
  await screen.page.keyboard.down("Shift");
  await screen.drag([20, 3, 24], [20, 3, 30]);
  await screen.page.keyboard.up("Shift");
  const [x, y] = await screen.setting("to");
  expect(x).toBeCloseTo(20, 0);
  expect(y).toBeGreaterThan(7);
  expect(await screen.setting("eye")).toEqual([32, 90, 4]);
});

test("a failure says why, and marks where", async ({ programs, screen }) => {
  const url = await programs.viewMap(bakeYard(programs));
  for (const [to, why, mark] of [
    [SEALED.join(), "unreachable", "the space that is shut in"],
    ["32,5,30", "goal blocked", "where it fails"],
    ["99,5,30", "out of bounds", "where it fails"],
  ]) {
    await screen.open(url, { ...ACROSS, to, snap: 0 });
    expect(await screen.verdict()).toContain(`No path: ${why}`);
    expect(await screen.legend("Path")).toContain(mark);
    await screen.page.screenshot({ path: test.info().outputPath(`${why}.png`) });
  }
});

test("the obstacle that seals the way is named and marked", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), { ...ACROSS, placed: "32,7,8,4,20,12" });
  const [, name] = (await screen.verdict()).match(/unreachable.*obstacle "(.+?)"/);
  expect(await screen.legend("Path")).toBe(`Path${name}`);
  await screen.page.screenshot({ path: test.info().outputPath("sealed.png") });
});

test("the copied command and link bring the obstacles along", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), ACROSS);
  const [clear, clearLink] = [await screen.pathLength(), await screen.copied("Copy a link")];
  await screen.press("Add an obstacle");
  await screen.control("Width").fill("8");
  await screen.click([21, 0, 17]);
  await screen.control("Shape").selectOption("box");
  await screen.click([43, 0, 17]);
  const length = await screen.pathLength();
  expect(length).toBeGreaterThan(clear + 1);
  expect(programs.shell(await screen.copied("Copy the route command")).length).toBeCloseTo(length, 1);
  const [, hash] = (await screen.copied("Copy a link")).split("#");

  await screen.reopen(clearLink);
  expect(await screen.pathLength()).toBe(clear);
  await screen.press("Undo");
  expect(await screen.pathLength()).toBe(length);

  await screen.reopen(`${await programs.viewMap("yard.airmap")}#${hash}`);
  expect(await screen.pathLength()).toBe(length);
  expect(await screen.counted("Obstacles")).toBe(2);
});

test("a new trip is long and can be walked, and the button shows that it is busy", async ({
  programs,
  screen,
}) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), { locomotion: "walk", expanded: 0 });
  for (let trip = 0; trip < 8; trip++) {
    await screen.press("New trip");
    expect(await screen.pathLength()).toBeGreaterThan(12);
  }
  const held = screen.page.waitForRequest("**/Query");
  await screen.page.route("**/Query", () => undefined);
  await screen.press("New trip");
  await held;
  expect(await screen.button("Finding a trip…").isDisabled()).toBe(true);
});

test("a long search is stopped, and says so", async ({ programs, screen }) => {
  const link = { ...ACROSS, to: "62,13,46", algorithm: "dijkstra", graph: "voxels", expanded: 0 };
  await screen.open(await programs.viewMap(bakeYard(programs)), link);
  expect(await screen.verdict()).toContain("the viewer stops a search at 250,000 expansions");
  expect(programs.shell(await screen.copied("Copy the route command")).status).toBe("complete");
});

test("a walk keeps to the ground, and its command finds the same", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), FROM_ABOVE);
  await screen.control("Travel").selectOption("walk");
  await screen.click(WEST);
  await screen.click(DOOR);
  expect(await screen.verdict()).toContain("Complete");
  const route = programs.shell(await screen.copied("Copy the route command"));
  expect(await screen.pathLength()).toBeCloseTo(route.length, 1);
  for (const [, height] of route.points) expect(height).toBeCloseTo(0, 1);
  expect(await screen.texts("tbody th")).toEqual(["Ground"]);
});

test("each part of a search can be hidden, and its cells replayed", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), { ...ACROSS, graph: "leaves" });
  expect(await screen.verdict()).toContain("Complete");
  const all = await screen.counted("Expanded cells");
  await screen.control("Expanded so far").fill("0.5");
  expect(await screen.counted("Expanded cells")).toBe(Math.round(all / 2));
  await screen.inStoppedTime(async () => {
    await screen.button("Replay").click();
    await screen.page.clock.runFor(20);
    expect(await screen.entry("Expanded cells").textContent()).toContain(" of ");
  });
  expect(await screen.counted("Expanded cells")).toBe(all);

  for (const part of ["Cells", "Raw", "Curve", "Smoothed"]) {
    const before = await screen.picture();
    await screen.control(part).uncheck();
    expect((await screen.picture()) === before, part).toBe(false);
  }
  const still = await screen.picture();
  await screen.inStoppedTime(async () => {
    await screen.button("Fly it").click();
    await screen.page.clock.runFor(100);
    expect((await screen.frame()) === still).toBe(false);
  });
});

test("a link restores the camera and the query", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)));
  await screen.press("New trip");
  expect(await screen.verdict()).toContain("Complete");
  await screen.control("Section").selectOption("y");
  await screen.page.mouse.move(300, 120);
  await screen.page.mouse.wheel(0, -300);
  const [link, length] = [await screen.copied("Copy a link"), await screen.pathLength()];
  const eye = await screen.setting("eye");
  expect(eye).toHaveLength(3);

  await screen.reopen(link);
  expect(await screen.pathLength()).toBe(length);
  expect(await screen.valueOf("Section")).toBe("y");
  // The camera records where it is only once it moves.
  await screen.page.mouse.move(300, 120);
  await screen.page.mouse.wheel(0, -1);
  (await screen.setting("eye")).forEach((each, i) => expect(each).toBeCloseTo(eye[i], 0));
});

test("nonsense in a link gives the defaults", async ({ programs, screen }) => {
  const nonsense = {
    eye: "1,2",
    from: "a,b,c",
    to: "1e99,0,0",
    layer: 7,
    finest: -3,
    graph: "x",
    radius: "NaN",
  };
  await screen.open(await programs.viewMap(bakeYard(programs)), nonsense);
  expect(await screen.verdict()).toContain("Place a start");
  expect(await screen.valueOf("Radius")).toBe("0.5");
  expect(await screen.valueOf("Layer")).toBe("1");
  expect(await screen.valueOf("Finest level")).toBe("0");
});
