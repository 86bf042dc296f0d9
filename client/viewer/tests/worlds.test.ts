import { expect, test, type Screen } from "./fixtures";
import type { Programs } from "./programs";
import { ACROSS, bakeYard, FROM_ABOVE, hostYard } from "./yard";

/** The page's route command must give the page's length. */
async function expectSameRoute(programs: Programs, screen: Screen) {
  const route = programs.shell(await screen.copied("Copy the route command"));
  expect(route.length).toBeCloseTo(await screen.pathLength(), 1);
  return route;
}

test("holes cut the level that is drawn, and can be blown and undone", async ({ programs, screen }) => {
  await programs.server();
  hostYard(programs);
  await screen.open(await programs.viewWorld("yard", "--allow-edits"), {
    ...ACROSS,
    eye: "2,22,10",
    target: "32,4,24",
  });
  const [pieces, detour] = [await screen.counted("Level"), await screen.pathLength()];

  programs.shell("airlane hole add down --world yard --object block-2");
  expect(await screen.counted("Level")).toBe(pieces - 12);
  expect(await screen.legend("Holes")).toContain("1 object switched off");
  programs.shell("airlane hole remove down --world yard");

  await screen.enter("Width", 7);
  await screen.press("Blow a hole");
  await screen.click([31, 4, 24]);
  expect(await screen.counted("Level")).toBeGreaterThan(pieces);
  expect(await screen.pathLength()).toBe(44);
  await screen.page.keyboard.press("Control+z");
  expect(await screen.valueOf("Width")).toBe("7");
  expect([await screen.counted("Level"), await screen.counted("Holes"), await screen.pathLength()]).toEqual([
    pieces,
    0,
    detour,
  ]);
  await screen.click([31, 4, 24]);
  expect(await screen.counted("Holes")).toBe(1);
});

test("it draws parts where they are, and links that a path may take", async ({ programs, screen }) => {
  await programs.server();
  hostYard(programs);
  programs.write(
    "hut.toml",
    "version = 1\n[[shape]]\nbox = [8, 3, 4]\n[[shape]]\nsphere = 2\nat = [4, 2, 0]\n",
  );
  programs.shell("airlane bake hut.toml -o hut.airmap --voxel-size 0.5");
  programs.shell("airlane map upload hut hut.airmap");
  await screen.open(await programs.viewWorld("yard"), ACROSS);
  const pieces = await screen.counted("Level");
  programs.shell("airlane part add hut --world yard --map hut --at 48,1.5,40 --rotation 0,0.383,0,0.924");
  programs.shell("airlane part add boat --world yard --map hut --at 18,8,32 --moving");
  expect(await screen.counted("Level")).toBe(pieces + 26);
  expect(await screen.legend("Level")).toContain("1 still part1 moving part");
  await screen.page.getByRole("checkbox", { name: "Cells" }).uncheck();
  const [before, detour] = [await screen.picture(), await screen.pathLength()];
  programs.shell("airlane part move boat --world yard --at 20,8,40 --rotation 0,0.707,0,0.707");
  expect(await screen.picture()).not.toBe(before);
  programs.shell("airlane part remove hut --world yard");
  expect(await screen.counted("Level")).toBe(pieces + 13);

  programs.shell("airlane link add portal --world yard --from 14,3,28 --to 50,3,28 --cost 1 --two-way");
  expect([await screen.counted("Links"), await screen.pathLength()]).toEqual([1, detour]);
  await screen.page.getByRole("checkbox", { name: "Take links" }).check();
  expect(await screen.verdict()).toContain("It takes portal.");
  expect((await expectSameRoute(programs, screen)).length).toBeLessThan(12);
});

test("it draws the tiles that are loaded, and marks the others", async ({ programs, screen }) => {
  const towers = [...Array(16).keys()].map(
    (i) => `[[shape]]\nbox = [12, 20, 12]\nat = [${(i % 4) * 64 + 32}, 10, ${(i >> 2) * 64 + 32}]\n`,
  );
  programs.write("land.toml", `version = 1\nbounds = [[0, 0, 0], [256, 40, 256]]\n${towers.join("")}`);
  programs.shell("airlane bake land.toml -o land.airmap --voxel-size 0.5 --radius 0.5 --tile-size 64");
  await programs.server();
  programs.shell("airlane map upload land land.airmap");
  programs.shell("airlane world create land --map land");
  await screen.open(await programs.viewWorld("land"));
  expect(await screen.legend("Tiles")).toMatch(/^Tiles160 loaded16 not loaded/);
  expect(await screen.counted("Level")).toBe(0);
  for (const tile of ["1-1", "2-1", "3-3"]) programs.shell(`airlane part add tile-${tile} --world land`);
  expect(await screen.legend("Tiles")).toContain("3 loaded13 not loaded");
  expect(await screen.counted("Level")).toBe(36);
  programs.shell("airlane part remove tile-3-3 --world land");
  expect(await screen.counted("Level")).toBe(24);

  await screen.page.getByRole("checkbox", { name: "Boxes" }).check();
  const boxes = await screen.counted("Merged boxes");
  programs.shell("airlane part add tile-0-3 --world land");
  expect(await screen.counted("Merged boxes")).toBeGreaterThan(boxes);
  await screen.page.getByRole("checkbox", { name: "Boxes" }).uncheck();

  await screen.open(screen.page.url().split("#")[0], { from: "70,30,70", to: "250,30,70" });
  expect(await screen.verdict()).toMatch(/^Partial: 12\d/);
  expect(await screen.legend("Tiles")).toContain("the path needs tile-3-1");
});

test("the time slider moves the ghosts of scheduled bodies, and of a timed path", async ({
  programs,
  screen,
}) => {
  await programs.server();
  hostYard(programs);
  await screen.open(await programs.viewWorld("yard"), {
    ...FROM_ABOVE,
    from: "36,3,24",
    to: "60,3,24",
    expanded: 0,
  });
  expect(await screen.control("Look ahead").isVisible()).toBe(false);
  programs.shell(
    "airlane body set train --world yard --box 4,15,30 --key 0,48,7.5,15 --key 10,48,7.5,45 --loop",
  );
  programs.shell("airlane body clock 1 --world yard");
  expect([await screen.counted("Schedules"), await screen.fact("World's clock")]).toEqual([1, "1.0 s"]);
  expect(await screen.verdict()).not.toContain("arrives");

  const now = await screen.picture();
  await screen.enter("Look ahead", 6);
  expect(await screen.fact("Ghosts at")).toBe("7.0 s");
  expect(await screen.picture()).not.toBe(now);

  await screen.press("Depart now");
  const arrival = Number((await screen.verdict()).match(/It arrives at ([\d.]+) s/)[1]);
  // Straight through, at the speed of 10, it would arrive at 3.4 s.
  expect(arrival).toBeGreaterThan(3.6);
  expect((await expectSameRoute(programs, screen)).times.at(-1)).toBeCloseTo(arrival, 0);

  await screen.press("No times");
  await screen.enter("Look ahead", 0);
  await programs.game("yard")("world.add_agent(1, (10, 3, 24)); play(3)");
  expect(await screen.fact("Ghosts at")).toBe("4.0 s");
  expect(await screen.page.getByText("The game is not setting the clock").isVisible()).toBe(true);
});

test("the path test flies an aircraft's curve, or names the limit in its way", async ({
  programs,
  screen,
}) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), ACROSS);
  const plain = await screen.pathLength();
  await screen.page.getByRole("checkbox", { name: "Aircraft" }).check();
  await screen.enter("Turn radius", 100);
  expect(await screen.verdict()).toMatch(/^No path.*turn/);
  await screen.enter("Turn radius", 8);
  expect(await screen.pathLength()).toBeGreaterThan(plain);
  expect(await screen.legend("Path")).toBe("Pathcurve");
  expect((await expectSameRoute(programs, screen)).curve.turn_radius).toBe(8);
});

test("it finds cover from a threat, and vantage points on it", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), { ...FROM_ABOVE, from: "26,3,8", far: 20 });
  await screen.page.getByText("Tactics").click();
  await screen.press("Place the threat");
  await screen.click([46, 0, 8]);
  const nearest = async () =>
    (await screen.text(screen.control("Places")))
      .match(/is at (.*), after/)[1]
      .split(",")
      .map(Number);
  const threat = (await screen.setting("threat")).join();
  const isHidden = async () =>
    programs.shell(`airlane query cast --map yard.airmap --from ${threat} --to ${(await nearest()).join()}`)
      .hit;
  expect(await screen.counted("Cover")).toBe(5);
  expect(await isHidden()).toBeTruthy();

  await screen.control("Find").selectOption("vantage");
  await screen.enter("Least range", 6);
  await screen.enter("Within", 10);
  expect(await screen.counted("Vantage points")).toBe(5);
  expect(await isHidden()).toBeFalsy();
  await screen.enter("Least range", 12);
  expect(await screen.text(screen.control("Places"))).toContain("min_range");
  await screen.control("Find").selectOption("cover");
  await screen.idle();
});
