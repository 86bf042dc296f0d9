import { inspect, sendJson, type Setup } from "./bridge";
import { sleep } from "./chore";
import { AgentPanel } from "./features/agent_panel";
import { Agents } from "./features/agents";
import { addDemo } from "./features/demo";
import { Edits } from "./features/edits";
import { keepObstaclesInLink } from "./features/linked_obstacles";
import { addLinks } from "./features/links";
import { addNodeInspector } from "./features/node_inspector";
import { addObstacleEditor } from "./features/obstacle_editor";
import { Overlays } from "./features/overlays";
import { addPathTest } from "./features/path_test";
import { addRebuildFlash } from "./features/rebuild_flash";
import { Scenery } from "./features/scenery";
import { addSchedules } from "./features/schedules";
import { addSharing } from "./features/sharing";
import { addTactics } from "./features/tactics";
import { Things } from "./features/things";
import { addTiles } from "./features/tiles";
import { addTraffic } from "./features/traffic";
import { addViewControls } from "./features/view_controls";
import { Settings } from "./settings";
import { Signal } from "./signal";
import { Space } from "./space";
import { Cameras } from "./stage/cameras";
import { Pointer } from "./stage/pointer";
import { Stage } from "./stage/stage";
import { byId, returnFocusTo } from "./ui/dom";
import { Legend } from "./ui/legend";
import { showBreakdown, showLostLink } from "./ui/notice";
import type { Viewer } from "./viewer";
import { World } from "./world";

async function patiently<Result>(call: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      showLostLink(error);
      await sleep(1000);
    }
  }
}

async function start(): Promise<World> {
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error(
      "This browser has no WebGL 2, which the viewer needs. Try switching on hardware acceleration.",
    );
  }
  const setup = (await patiently(() => sendJson("setup"))) as Setup;
  document.title = `${setup.title} · Airlane`;
  byId("title").textContent = setup.title;
  const outline = await patiently(() => inspect("outline", {}));
  const kind = setup.live ? `live${setup.editable ? "" : ", read-only"}` : "file";
  byId("facts").textContent = `${kind} · voxel ${outline.voxelSize}`;

  const space = new Space(outline);
  const settings = new Settings(space);
  const world = new World(outline, setup.live);
  const stage = new Stage(space, settings);
  const cameras = new Cameras(stage, space, settings);
  const pointer = new Pointer(stage, space);
  const viewer: Viewer = {
    setup,
    space,
    settings,
    world,
    stage,
    pointer,
    legend: new Legend(),
    blamed: new Signal(),
  };

  // The order of these calls is the order of the panels and the tools.
  if (setup.demo) addDemo(viewer, cameras);
  addViewControls(viewer, cameras);
  new Scenery(viewer, cameras);
  if (outline.tiles.length > 0) addTiles(viewer);
  const overlays = new Overlays(viewer);
  const things = new Things(viewer);
  if (setup.live) {
    addLinks(viewer);
    const agents = new Agents(viewer);
    new AgentPanel(viewer, agents, cameras);
    addSchedules(viewer, things, agents);
    addTraffic(viewer);
  }
  addPathTest(viewer);
  addTactics(viewer);
  if (setup.editable) {
    const edits = new Edits(world);
    addObstacleEditor(viewer, things, edits);
    if (!setup.live) keepObstaclesInLink(viewer, edits);
  }
  addNodeInspector(viewer, overlays);
  addRebuildFlash(viewer, overlays.refresh);
  addSharing(viewer);
  viewer.legend.mount();

  returnFocusTo(stage.canvas);
  world.replaced.listen(() => {
    settings.save();
    location.reload();
  });
  world.refresh();
  return world;
}

const started = start();
started.catch(showBreakdown);

// For tests and scripts. `await idle()` returns once the page has polled the world again, has handled all
// input so far, and has drawn the result. The page's animations have then ended.
Object.assign(window, { idle: async () => (await started).catchUp() });
