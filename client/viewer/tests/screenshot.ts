// Takes the README's picture.

import { join } from "node:path";
import { expect, test } from "./fixtures";
import { ROOT } from "./programs";

test.use({ viewport: { width: 1440, height: 860 } });

test("the demo, with the swarm at its door", async ({ programs, screen }) => {
  const demo = programs.demo(await programs.server());
  await screen.open(await demo.url(), { eye: "168,78,338", target: "100,30,190", follow: 0 });
  await screen.press("Fire");
  const isQueueing = async () => Number((await screen.legend("Agents"))?.match(/(\d+) waiting/)?.[1]) > 8;
  await screen.until(isQueueing);
  await screen.press("Find one that is held up");
  await screen.open(await demo.url(), {
    eye: "168,78,338",
    target: "100,30,190",
    follow: 0,
    agent: (await screen.copied("Copy a link")).match(/agent=([\d:]+)/)[1],
  });
  expect(await screen.fact("Order")).toMatch(/^move to/);
  await screen.page.screenshot({ path: join(ROOT, "docs/viewer.png") });
});
