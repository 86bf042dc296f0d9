import {
  ConeGeometry,
  CylinderGeometry,
  MathUtils,
  Matrix4,
  Vector3,
  type BufferGeometry,
  type Ray,
} from "three";
import type { AgentList_Agent, AgentList_Answer } from "../../generated/airlane/v1/inspection_pb";
import { inspect, type AgentKey } from "../bridge";
import { Chore } from "../chore";
import { Signal } from "../signal";
import { pointsOf } from "../space";
import { ShapeBatch } from "../stage/shape_batch";
import { Strokes } from "../stage/strokes";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";
import { lookOf } from "./agent_words";

/** More paths than this would only hide each other. */
const MOST_PATHS = 500;
const REST_MS = 50;
const LEAST_PIXELS = 4;
const PICK_PIXELS = 9;

// Each has a radius of about 1, points along -z, and has y up.
const DART = new ConeGeometry(0.85, 2, 5).rotateX(-Math.PI / 2);
const JET = new ConeGeometry(1.2, 2.4, 4).rotateX(-Math.PI / 2).scale(1, 0.25, 1);
const POST = new CylinderGeometry(0.6, 1, 1, 6).translate(0, 0.5, 0);
const ORIGIN = new Vector3();

export function positionOf({ position }: AgentList_Agent): Vector3 {
  return new Vector3().fromArray(position);
}

export function spellAgent({ stream, agent }: AgentKey): string {
  return `${stream}:${agent}`;
}

/** Draws the agents of a live world in the colours of their states, and lets a click choose one. */
export class Agents {
  /** Emitted after each reading. */
  readonly read = new Signal();
  all: AgentList_Agent[] = [];
  clockLead = 0;
  private total = 0;
  private readonly batches;
  private readonly paths;
  private readonly explain;

  constructor(private readonly viewer: Viewer) {
    const { stage, settings, world, legend, pointer } = viewer;
    this.batches = [
      new ShapeBatch(stage, { uncut: true }),
      new ShapeBatch(stage, { uncut: true, behind: true, opacity: 0.3 }),
    ];
    this.paths = new Strokes(stage, 1);
    this.explain = legend.place();
    const reading = new Chore(() => this.refresh(), REST_MS);
    world.polled.listen(reading.repeat);
    settings.watch(["agents", "routes"], reading.restart);
    pointer.offerTargets((ray) => {
      const agent = this.under(ray);
      return agent && (() => settings.set({ agent: spellAgent(agent), follow: true }));
    });
  }

  private async refresh(): Promise<void> {
    const { agents, routes } = this.viewer.settings.now;
    const list = agents ? await inspect("agents", { paths: routes && this.total <= MOST_PATHS }) : undefined;
    const hadAny = this.total > 0;
    this.all = list?.agents ?? [];
    this.clockLead = list?.clockLead ?? 0;
    this.total = list?.totals.reduce((sum, each) => sum + each, 0) ?? 0;
    if (hadAny || this.total > 0) this.draw(list);
    this.read.emit();
  }

  private draw(list?: AgentList_Answer): void {
    const { settings } = this.viewer;
    for (const agent of this.all) {
      const [geometry, matrix] = this.shapeOf(agent);
      for (const batch of this.batches) batch.add(geometry, matrix, lookOf(agent.state).colour);
    }
    for (const batch of this.batches) batch.show();
    const hasRoom = this.total <= MOST_PATHS;
    this.paths.show(
      (hasRoom ? this.all : []).map(({ path, state }) => ({
        points: pointsOf(path),
        colour: lookOf(state).faint,
      })),
    );

    const states = (list?.totals ?? []).flatMap((total, state) => {
      const { colour, name } = lookOf(state);
      return total > 0 ? [{ colour, label: `${count(total)} ${name}` }] : [];
    });
    const warning = [
      this.all.length < this.total ? `${count(this.all.length)} are drawn.` : "",
      settings.now.routes && !hasRoom ? "Too many for all paths. Click one." : "",
    ]
      .join(" ")
      .trim();
    this.explain(
      this.total > 0 ? { title: "Agents", note: count(this.total), list: states, warning } : undefined,
    );
  }

  /** A distant agent is drawn larger than it is. */
  private shapeOf(agent: AgentList_Agent): [BufferGeometry, Matrix4] {
    const { stage, space } = this.viewer;
    const position = positionOf(agent);
    const size = Math.max(agent.radius, LEAST_PIXELS * stage.pixelAt(position));
    const matrix = new Matrix4().lookAt(ORIGIN, new Vector3().fromArray(agent.facing), space.up);
    if (agent.bank) matrix.multiply(new Matrix4().makeRotationZ(-MathUtils.degToRad(agent.bank)));
    const walks = agent.height > 0;
    matrix.scale(new Vector3(size, walks ? (agent.height * size) / agent.radius : size, size));
    return [walks ? POST : agent.bank === undefined ? DART : JET, matrix.setPosition(position)];
  }

  /** The agent that is nearest to the ray on the screen, if that is near enough. */
  private under(ray: Ray): AgentList_Agent | undefined {
    const { stage, space } = this.viewer;
    let best: AgentList_Agent | undefined;
    let least = 1;
    for (const agent of this.all) {
      const centre = positionOf(agent).addScaledVector(space.up, agent.height / 2);
      const reach = Math.max(agent.radius, agent.height / 2, PICK_PIXELS * stage.pixelAt(centre));
      const miss = ray.distanceToPoint(centre) / reach;
      if (miss < least) [best, least] = [agent, miss];
    }
    return best;
  }
}
