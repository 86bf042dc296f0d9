import { Vector3 } from "three";
import { AgentState } from "../../generated/airlane/v1/agents_pb";
import type { AgentDetail_Answer } from "../../generated/airlane/v1/inspection_pb";
import { inspect, type AgentKey } from "../bridge";
import { Chore } from "../chore";
import { pointsOf } from "../space";
import type { Cameras } from "../stage/cameras";
import { Marker } from "../stage/marker";
import { PALETTE } from "../stage/palette";
import { Strokes } from "../stage/strokes";
import { addReadings, button, element, facts, row } from "../ui/dom";
import { Fields, input, labelled } from "../ui/fields";
import { length, point } from "../ui/format";
import { showNotice } from "../ui/notice";
import type { Viewer } from "../viewer";
import { orderButtons } from "./agent_orders";
import { describeHoldup, describeOrder, lookOf } from "./agent_words";
import { positionOf, spellAgent, type Agents } from "./agents";

/** The camera comes to within this many of its radii of a newly chosen agent. */
const FOLLOW_RADII = 60;
const MOST_NEIGHBOURS_LISTED = 4;
const TROUBLES = [AgentState.FAILED, AgentState.STUCK, AgentState.WAITING];

function readAgent(text: string): AgentKey | undefined {
  const [, stream, agent] = /^(\d{1,9}):(\d{1,20})$/.exec(text) ?? [];
  return stream && agent ? { stream: Number(stream), agent: BigInt.asUintN(64, BigInt(agent)) } : undefined;
}

function factsOf({ state, order, position, velocity, options, neighbours }: AgentDetail_Answer): HTMLElement {
  const speed = velocity ? new Vector3().copy(velocity).length() : 0;
  const keepsUp = ["follow", "keepInSight"].includes(order?.order?.kind.case ?? "");
  const others = neighbours.length - MOST_NEIGHBOURS_LISTED;
  const more = others > 0 ? `, +${others}` : "";
  return facts([
    ["State", lookOf(state).name + (state === AgentState.ARRIVED && keepsUp ? ", and keeps up" : "")],
    ["Order", describeOrder(order)],
    ["Position", point(position)],
    ["Speed", `${speed.toFixed(1)} of ${length(options?.maxSpeed ?? 0)}`],
    [
      "Neighbours",
      neighbours.length > 0 ? neighbours.slice(0, MOST_NEIGHBOURS_LISTED).join(", ") + more : "none",
    ],
  ]);
}

/** Tells all about the chosen agent, draws its path and neighbours, and follows it with the camera. */
export class AgentPanel {
  private readonly id = Object.assign(input("text"), {
    inputMode: "numeric",
    placeholder: "click one, or type",
  });
  private readonly figures = element("div", "steady");
  private readonly why = Object.assign(element("p", "warning"), { role: "status", ariaLabel: "Holdup" });
  private readonly toBlocker = button("Show the agent in its way", () => this.choose(this.blocker));
  private readonly details;
  private readonly marker;
  private readonly goal;
  private readonly path;
  private readonly ties;
  private readonly explain;
  private blocker: AgentKey | undefined;
  private latest: (AgentKey & { detail: AgentDetail_Answer }) | undefined;

  constructor(
    private readonly viewer: Viewer,
    private readonly agents: Agents,
    private readonly cameras: Cameras,
  ) {
    const { stage, settings, setup, legend } = viewer;
    this.marker = new Marker(stage, "▼", PALETTE.selected, { raised: true });
    this.goal = new Marker(stage, "×", PALETTE.selected);
    this.path = new Strokes(stage, 3, 2);
    this.ties = new Strokes(stage, 2, 1);
    this.explain = legend.place();
    this.id.addEventListener("change", () => this.findById());
    this.details = element(
      "div",
      "",
      row(
        new Fields(settings).check("follow", "Follow"),
        button("Let go", () => this.choose(undefined)),
      ),
      setup.editable ? orderButtons(viewer, () => this.latest) : "",
      this.figures,
      this.why,
      this.toBlocker,
    );
    const panel = addReadings(
      "Agent",
      labelled("Id", this.id),
      row(button("Find one that is held up", () => this.findTrouble())),
      this.details,
    );
    panel.hidden = true;

    const reading = new Chore((isStale) => this.refresh(isStale));
    agents.read.listen(() => {
      panel.hidden = agents.all.length === 0 && settings.now.agent === "";
      if (settings.now.agent !== "") reading.repeat();
    });
    settings.watch(["agent"], (now) => {
      this.id.value = readAgent(now.agent)?.agent.toString() ?? "";
      viewer.pointer.giveBack();
      reading.restart();
    });
    cameras.released.listen(() => settings.set({ follow: false }));
  }

  private choose(key: AgentKey | undefined): void {
    this.viewer.settings.set({ agent: key ? spellAgent(key) : "", follow: true });
  }

  /** An agent that is not drawn is looked for in the first stream. */
  private findById(): void {
    const { all } = this.agents;
    const id = this.id.value.trim();
    const key = all.find(({ agent }) => String(agent) === id) ?? readAgent(`${all[0]?.stream ?? 0}:${id}`);
    if (id !== "" && !key) showNotice("An agent's id is a whole number.", true);
    this.choose(key);
  }

  /** Each call goes on to the next, and the worst come first. */
  private findTrouble(): void {
    const troubled = TROUBLES.flatMap((trouble) => this.agents.all.filter(({ state }) => state === trouble));
    const now = troubled.findIndex((each) => spellAgent(each) === this.viewer.settings.now.agent);
    const next = troubled[(now + 1) % troubled.length];
    if (next) this.choose(next);
    else showNotice("No agent is waiting, stuck or without a path.");
  }

  private async refresh(isStale: () => boolean): Promise<void> {
    const { settings, space, stage } = this.viewer;
    const key = readAgent(settings.now.agent);
    const detail = key && (await inspect("agent", key));
    if (isStale()) return;
    const isNew = !this.latest || spellAgent(this.latest) !== settings.now.agent;
    this.latest = key && detail?.exists ? { ...key, detail } : undefined;
    const blocker = detail?.holdup?.agent;
    this.blocker = key && blocker !== undefined ? { ...key, agent: blocker } : undefined;

    this.details.hidden = !key;
    this.toBlocker.disabled = !this.blocker;
    this.figures.replaceChildren(detail?.exists ? factsOf(detail) : "");
    this.why.textContent = detail?.exists ? describeHoldup(detail) : "There is no such agent now.";
    this.draw();
    if (!detail?.exists || !settings.now.follow) return;
    const near = FOLLOW_RADII * Math.max(1, space.toVoxels(detail.options?.radius ?? 0));
    const distance = Math.min(near, stage.camera.position.distanceTo(stage.target));
    this.cameras.follow(space.toGrid(detail.position), isNew ? distance : undefined);
  }

  private draw(): void {
    const { stream, detail } = this.latest ?? {};
    const { space, settings } = this.viewer;
    // The list was read a little earlier than the detail, and is what the agent is drawn from.
    const drawn = this.agents.all.find((each) => spellAgent(each) === settings.now.agent);
    const position = detail && (drawn ? positionOf(drawn) : space.toGrid(detail.position));
    const order = detail?.order?.part === "" ? detail.order.order?.kind : undefined;
    this.goal.place(order?.case === "moveTo" ? space.toGrid(order.value) : undefined);
    const near = new Set(detail?.neighbours);
    const neighbours = this.agents.all.filter((each) => each.stream === stream && near.has(each.agent));
    this.marker.place(position);
    this.path.show([
      { points: position ? [position, ...pointsOf(detail.path).slice(1)] : [], colour: PALETTE.selected },
    ]);
    this.ties.show(
      neighbours.map((each) => ({
        points: position ? [position, positionOf(each)] : [],
        colour: each.agent === this.blocker?.agent ? PALETTE.failure : PALETTE.raw,
      })),
    );
    const list = [
      { colour: PALETTE.selected, label: "path" },
      { colour: PALETTE.raw, label: "neighbours" },
      { colour: PALETTE.failure, label: "holds it up" },
    ];
    this.explain(detail && { title: "Chosen agent", list });
  }
}
