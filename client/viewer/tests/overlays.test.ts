import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./fixtures";
import { ACROSS, bakeYard, FROM_ABOVE, hostYard } from "./yard";

test("each overlay comes and goes", async ({ programs, screen }) => {
  await programs.server();
  hostYard(programs);
  programs.write("rock.obj", "v 0 0 0\nv 6 0 0\nv 0 6 0\nv 0 0 6\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n");
  programs.shell("airlane obstacle add rock --world yard --at 45,1,30 --hull rock.obj");
  programs.shell("airlane zone add fog --world yard --at 15,5,15 --sphere 6 --tag fog");

  await screen.open(await programs.viewWorld("yard"), { ...FROM_ABOVE, zones: 0, obstacles: 0 });
  expect(await screen.legend("Level")).toContain("60 pieces");
  const plain = await screen.picture();

  for (const [box, title = box, wanted] of [
    ["Free nodes"],
    ["Solid nodes"],
    ["Boxes", "Merged boxes"],
    ["Portals"],
    ["Regions", "Connected regions", 2],
    ["Walkable"],
    ["Volumes", "Volumes", 1],
    ["Zones", "Zones", 1],
    ["Obstacles", "Obstacles", 1],
  ] as [string, string?, number?][]) {
    const check = screen.page.getByRole("checkbox", { name: box });
    await check.check();
    expect(await screen.counted(title), box).toBeGreaterThan(0);
    if (wanted) expect(await screen.counted(title), box).toBe(wanted);
    expect((await screen.picture()) === plain, box).toBe(false);
    await check.uncheck();
    expect(await screen.legend(title)).toBeUndefined();
    expect((await screen.picture()) === plain, box).toBe(true);
  }
});

test("more nodes take no more draw calls", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), {
    ...FROM_ABOVE,
    free: 1,
    solid: 1,
    finest: 4,
  });
  expect(await screen.counted("Free nodes")).toBeGreaterThan(0);
  expect(await screen.counted("Solid nodes")).toBeGreaterThan(0);
  const [few, calls] = [await screen.counted("Free nodes"), await screen.drawCalls()];
  await screen.control("Finest level").fill("1");
  expect(await screen.counted("Free nodes")).toBeGreaterThan(100 * few);
  expect(await screen.drawCalls()).toBe(calls);

  const many = await screen.counted("Free nodes");
  await screen.control("Extent").selectOption("slice");
  expect(await screen.valueOf("Section")).toBe("y");
  expect(await screen.counted("Free nodes")).toBeLessThan(many / 4);
});

test("a click gives a node, and leads to its family", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), FROM_ABOVE);
  await screen.press("Inspect a node");
  await screen.click([21, 0, 21]);
  // Voxel 42, 2, 42 is in leaf 10, 0, 10, whose bits interleave to 101 000 101 000.
  expect(await screen.fact("Morton code")).toBe("0xa28");
  expect(await screen.fact("Level")).toBe("2, mixed");
  expect(await screen.fact("Low corner")).toBe("20,-1,20");
  expect(await screen.texts(".leaf i")).toHaveLength(64);

  await screen.press("Parent");
  expect(await screen.fact("Morton code")).toBe("0x145");
  await screen.press("7");
  expect(await screen.fact("Morton code")).toBe("0xa2f");
  expect(await screen.fact("Level")).toBe("2, free");
  await screen.press("Close");
  expect(await screen.legend("Node")).toBeUndefined();
});

test("the cameras orbit, zoom and fly, and the section cuts", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), { eye: "32,40,90", target: "32,0,24" });
  const whole = await screen.picture();
  await screen.control("Section").selectOption("x");
  expect((await screen.picture()) === whole).toBe(false);

  await screen.drag([32, 0, 24], [44, 0, 24]);
  expect(await screen.setting("target")).toEqual([32, 0, 24]);
  const eye = await screen.setting("eye");
  expect(eye[0]).toBeLessThan(20);

  await screen.control("Camera").focus();
  await screen.control("Camera").selectOption("fly");
  expect(await screen.texts("canvas:focus")).toHaveLength(1);
  await screen.drag([32, 0, 24], [32, 8, 24]);
  expect(await screen.setting("eye")).toEqual(eye);
  expect((await screen.setting("target"))[1]).toBeGreaterThan(5);
  await screen.inStoppedTime(async () => {
    await screen.page.keyboard.down("e");
    await screen.page.clock.runFor(300);
    await screen.page.keyboard.up("e");
  });
  expect((await screen.setting("eye"))[1]).toBeGreaterThan(eye[1] + 2);
});

test("names stay text", async ({ programs, screen }) => {
  const name = "<b>it's $HOME.airmap";
  bakeYard(programs);
  programs.shell('airlane bake yard.toml -o "<b>it\'s \\$HOME.airmap"');
  await screen.open(await programs.viewMap(name), { from: "10,3,24", to: "20,3,24" });
  expect(await screen.text("#title")).toBe(name);
  expect(programs.shell(await screen.copied("Copy the route command")).length).toBe(10);
});

for (const [level, flags] of [
  ["warframe/BA1.3dmap", ""],
  ["levels/zdm2.obj", "--scale 0.125 --voxel-size 0.25 --radius 0.4"],
]) {
  test(`${level} takes under 10 MB to show`, async ({ programs, screen }) => {
    const file = join(process.env.AIRLANE_DATA_DIR ?? "", level);
    test.skip(!existsSync(file), "AIRLANE_DATA_DIR does not have it");
    programs.shell(`airlane bake '${file}' ${flags} -o real.airmap`);
    await screen.open(await programs.viewMap("real.airmap"));
    const bytes = await screen.page.evaluate(() =>
      performance
        .getEntries()
        .reduce((sum, entry) => sum + ((entry as PerformanceResourceTiming).transferSize ?? 0), 0),
    );
    console.log(`${level}: ${bytes} bytes for the page and the whole level`);
    expect(bytes).toBeGreaterThan(500_000);
    expect(bytes).toBeLessThan(10_000_000);
  });
}

test("on a narrow screen, the picture shows and nothing overlaps", async ({ programs, screen }) => {
  await screen.open(await programs.viewMap(bakeYard(programs)), ACROSS);
  for (const width of [1000, 900, 700, 390]) {
    await screen.page.setViewportSize({ width, height: 800 });
    await screen.idle();
    const picture = await screen.page.locator("canvas").boundingBox();
    expect(Math.min(picture.width, picture.height)).toBeGreaterThan(320);
    const overflowing = await screen.page
      .locator("html, header, nav")
      .evaluateAll((all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth).map(({ tagName }) => tagName),
      );
    expect(overflowing, `at ${width} px`).toEqual([]);
    await screen.page.screenshot({ path: test.info().outputPath(`${width}.png`), fullPage: true });
  }
  await screen.press("Replay");
  await expect(screen.page.locator("canvas")).toBeInViewport({ ratio: 1 });
});

test("without WebGL, the page says so for good", async ({ programs, screen }) => {
  await screen.page.clock.install();
  await screen.page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await screen.page.goto(await programs.viewMap(bakeYard(programs)));
  const message = screen.page.getByText("has no WebGL 2");
  await message.waitFor();
  await screen.page.clock.runFor(60_000);
  expect(await message.isVisible()).toBe(true);
});
