import { expect, test } from "./fixtures";
import type { Programs } from "./programs";
import { FROM_ABOVE, hostYard } from "./yard";

async function gameInYard(programs: Programs) {
  await programs.server();
  hostYard(programs);
  return programs.game("yard");
}

test("a click on an agent tells its state and order, and the camera follows it", async ({
  programs,
  screen,
}) => {
  const game = await gameInYard(programs);
  await game(
    "world.add_agent(7, (10, 3, 24)); world.move_to(7, (54, 3, 24))",
    "world.add_agent(8, (20, 0, 30), walk=True)",
    "world.add_agent(9, (20, 8, 40)); world.move_to(9, (5, 4, 44))",
    "world.add_agent(10, (48, 8, 30), min_speed=6, turn_radius=5)",
    "play(1 / 30)",
  );
  await screen.open(await programs.viewWorld("yard"), FROM_ABOVE);
  expect(await screen.legend("Agents")).toMatch(/2 idle1 moving1 failed/);
  const withPaths = await screen.picture();
  await screen.page.getByRole("checkbox", { name: "Agents' paths" }).uncheck();
  expect(await screen.picture()).not.toBe(withPaths);
  await screen.page.getByRole("checkbox", { name: "Agents' paths" }).check();

  await screen.click([10, 3, 24]);
  expect([await screen.valueOf("Id"), await screen.fact("State"), await screen.fact("Order")]).toEqual([
    "7",
    "moving",
    "move to 54, 3, 24",
  ]);
  expect(await screen.texts(screen.button("Send to…"))).toEqual([]);
  expect(await screen.setting("from")).toBeUndefined();
  await game("play(15)");
  expect(await screen.fact("State")).toBe("arrived");
  expect(await screen.setting("target")).toEqual([54, 3, 24]);

  await screen.reopen(await screen.copied("Copy a link"));
  expect(await screen.valueOf("Id")).toBe("7");
  await game("world.remove_agent(7); play(1 / 30)");
  expect(await screen.holdup()).toBe("There is no such agent now.");
  await screen.press("Find one that is held up");
  expect(await screen.valueOf("Id")).toBe("9");
  expect(await screen.holdup()).toMatch(/^It cannot reach its goal: .*goal/);
  await screen.press("Show all");
});

test("an agent in a queue names the one that holds it up, and its neighbours", async ({
  programs,
  screen,
}) => {
  const game = await gameInYard(programs);
  programs.shell("airlane obstacle add lintel --world yard --at 32,10,8 --box 2,14,8");
  programs.shell("airlane obstacle add post --world yard --at 32,2,9.5 --box 2,4,5");
  await game(
    "for i in range(60):",
    "    x, y, z = 8 + i // 20 * 1.5, 1 + i // 5 % 4 * 1.5, 2 + i % 5 * 1.5",
    "    world.add_agent(i, (32 - x, y, z) if i % 2 else (32 + x, y, z))",
    "    world.move_to(i, (38 + x, y, z) if i % 2 else (26 - x, y, z))",
    "play(4)",
  );
  await screen.open(await programs.viewWorld("yard"), FROM_ABOVE);
  await screen.press("Find one that is held up");
  expect(await screen.fact("State")).toBe("waiting");
  const [, blocker] = (await screen.holdup()).match(/^It is held up by agent (\d+)\.$/);
  await screen.press("Show the agent in its way");
  expect(await screen.valueOf("Id")).toBe(blocker);
  expect(await screen.fact("Neighbours")).toMatch(/^\d+, \d+/);
});

test("with edits allowed, an agent takes orders", async ({ programs, screen }) => {
  const game = await gameInYard(programs);
  await game("world.add_agent(7, (10, 3, 24)); play(1 / 30)");
  await screen.open(await programs.viewWorld("yard", "--allow-edits"), {
    ...FROM_ABOVE,
    agent: "1:7",
    follow: 0,
  });
  await screen.press("Send to…");
  await screen.page.keyboard.press("Escape");
  expect(await screen.text("#hint")).toContain("place the start");

  // The click passes through the roof that the agent is under.
  programs.shell("airlane obstacle add roof --world yard --at 32,12,24 --box 64,1,48");
  await screen.press("Send to…");
  await screen.click([54, 0, 24]);
  await screen.idle();
  expect(await screen.notice()).toContain("Agent 7 has the order");
  expect(await screen.button("Place the start").getAttribute("aria-pressed")).toBe("true");
  await game("play(15)");
  expect(await screen.fact("State")).toBe("arrived");
  expect(await screen.fact("Position")).toMatch(/^5[34](\.\d)?, 1\.5, 2[34]/);

  for (const [name, order] of [
    ["Wander", /^wander within 18 of 5/],
    ["Stop", /^none$/],
  ] as const) {
    await screen.press(name);
    await screen.idle();
    await game("play(1)");
    expect(await screen.fact("Order")).toMatch(order);
  }
});

test("of 2,000 agents, it draws all, and the path of the chosen one", async ({ programs, screen }) => {
  const game = await gameInYard(programs);
  await game(
    "for i, place in enumerate(world.random_points(2000)):",
    "    world.add_agent(i, place); world.wander(i, (32, 7, 24), 25)",
    "play(1)",
  );
  await screen.open(await programs.viewWorld("yard"), FROM_ABOVE);
  expect(await screen.counted("Agents")).toBe(2000);
  expect(await screen.legend("Agents")).toContain("Too many for all paths");
  await screen.enter("Id", 1999);
  expect(await screen.fact("Order")).toMatch(/^wander/);
  expect(await screen.drawCalls()).toBeLessThan(20);
});
