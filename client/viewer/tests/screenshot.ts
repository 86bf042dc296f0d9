// Takes the README's picture.

import { join } from "node:path";
import { expect, test } from "./fixtures";
import { ROOT } from "./programs";

test.use({ viewport: { width: 1440, height: 860 } });

test("the demo, with a path through the holes", async ({ programs, screen }) => {
  const demo = programs.demo(await programs.server());
  await screen.open(await demo.url(), {
    eye: "290,135,175",
    target: "112,-8,108",
    from: "192,7,163",
    to: "10,16,44",
  });
  expect(await screen.texts("tbody tr")).toHaveLength(3);
  expect(await screen.text("tbody")).not.toContain("…");
  await screen.page.screenshot({ path: join(ROOT, "docs/viewer.png") });
});
