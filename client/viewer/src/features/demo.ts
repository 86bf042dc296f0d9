// The controls of `airlane-demo`. client/examples/hunt_host.h handles their commands.

import { Things_Role } from "../../generated/airlane/v1/inspection_pb";
import { sendJson } from "../bridge";
import { Chore } from "../chore";
import type { Cameras } from "../stage/cameras";
import { HeldKeys } from "../stage/held_keys";
import { Marker } from "../stage/marker";
import { PALETTE } from "../stage/palette";
import { addControls, addReadings, button, element, facts, row } from "../ui/dom";
import { input, labelled, menu, tickBox } from "../ui/fields";
import { reportFailure, showNotice } from "../ui/notice";
import type { Viewer } from "../viewer";

interface Report {
  small: number;
  large: number;
  caught: number;
  chasing: number;
  voxel_sizes: number[];
}

const FOLLOW_UNITS = 70;

export function addDemo({ stage, space, world }: Viewer, cameras: Cameras): void {
  const voxelSize = menu([]);
  const follow = input("checkbox");
  const score = element("div");
  // The page reloads once the world has the new map.
  const rebuild = (newCity: boolean): void => {
    showNotice("Baking the city…");
    // The menu is empty until the first report.
    const size = voxelSize.length > 0 ? Number(voxelSize.value) : space.outline.voxelSize;
    sendJson("demo", { new_city: newCity, voxel_size: size }).catch(reportFailure);
  };
  voxelSize.addEventListener("change", () => rebuild(false));
  addControls(
    "Demo",
    true,
    row(
      button("New city", () => rebuild(true)),
      tickBox("Follow your craft", follow),
    ),
    labelled("Voxel size", voxelSize),
    element("p", "help", "Arrows steer; R climbs; F dives."),
  );
  addReadings("Hunt", score);

  const steering: Chore = new Chore(async () => {
    const report = (await sendJson("demo", {
      steer: keys.direction(stage.camera, true).toArray(),
    })) as Report;
    if (voxelSize.length === 0) {
      voxelSize.append(
        ...report.voxel_sizes.map(
          (size) => new Option(String(size), String(size), false, size === space.outline.voxelSize),
        ),
      );
    }
    score.replaceChildren(
      facts([
        ["Pickups", `${report.small} by small, ${report.large} by large`],
        ["Chasing you", String(report.chasing)],
        ["Times caught", String(report.caught)],
      ]),
    );
  }, 150);
  const keys = new HeldKeys(
    { ahead: ["ArrowUp", "ArrowDown"], right: ["ArrowRight", "ArrowLeft"], up: ["KeyR", "KeyF"] },
    steering.restart,
  );
  world.polled.listen(steering.repeat);

  const marker = new Marker(stage, "▼", PALETTE.craft, { raised: true });
  world.changed.listen(() => {
    const craft = world.things.things.find(({ role, name }) => role === Things_Role.BODY && name === "craft");
    const position = craft && space.toGrid(craft.pose?.position);
    marker.place(position);
    if (position && follow.checked) cameras.follow(position, FOLLOW_UNITS / space.outline.voxelSize);
  });
}
