// Says in plain words what an agent is doing.

import { Color } from "three";
import { AgentState, LinkUse, type OrderAgent } from "../../generated/airlane/v1/agents_pb";
import { Holdup_Cause, type AgentDetail_Answer } from "../../generated/airlane/v1/inspection_pb";
import { PALETTE } from "../stage/palette";
import { length, point, several } from "../ui/format";

interface Look {
  name: string;
  colour: Color;
  /** For its path, among many others. */
  faint: Color;
}

function look(name: string, hex: string): Look {
  return { name, colour: new Color(hex), faint: new Color(hex).lerp(PALETTE.sky, 0.3) };
}

const UNKNOWN = look("in another state", "#ffffff");
const LOOKS: Partial<Record<AgentState, Look>> = {
  [AgentState.IDLE]: look("idle", "#e4e9f0"),
  [AgentState.MOVING]: look("moving", "#22d3ee"),
  [AgentState.WAITING]: look("waiting", "#ffd23f"),
  [AgentState.STUCK]: look("stuck", "#e879f9"),
  [AgentState.ARRIVED]: look("arrived", "#3ddc84"),
  [AgentState.FAILED]: look("failed", "#ff4545"),
};

export function lookOf(state: AgentState): Look {
  return LOOKS[state] ?? UNKNOWN;
}

function targetOf({ body, agent }: { body: string; agent?: bigint }): string {
  return agent === undefined ? body : `agent ${agent}`;
}

export function describeOrder(command?: OrderAgent): string {
  const kind = command?.order?.kind;
  const frame = command?.part ? `, in ${command.part}` : "";
  switch (kind?.case) {
    case "moveTo":
      return `move to ${point(kind.value)}${frame}`;
    case "follow":
      return `follow ${targetOf(kind.value)}`;
    case "patrol":
      return `patrol ${several(kind.value.points.length, "point")}${frame}`;
    case "wander":
      return `wander within ${length(kind.value.distance)} of ${point(kind.value.center)}${frame}`;
    case "hide": {
      const { bodies, agents, points } = kind.value;
      return `hide from ${several(bodies.length + agents.length + points.length, "threat")}`;
    }
    case "keepInSight":
      return `keep ${targetOf(kind.value)} in sight`;
    default:
      return "none";
  }
}

/** Why the agent is not flying its path at full speed. Empty if nothing holds it up. */
export function describeHoldup({ holdup, failure, options }: AgentDetail_Answer): string {
  if (failure) return `It cannot reach its goal: ${failure.message}.`;
  const { cause, name, agent } = holdup ?? {};
  const named = (otherwise: string): string => (name ? name : otherwise);
  switch (cause) {
    case Holdup_Cause.SEARCH:
      return "It waits for its turn to search for a path.";
    case Holdup_Cause.AGENT:
      return `It is held up by ${agent === undefined ? "other agents" : `agent ${agent}`}.`;
    case Holdup_Cause.OVERLAP:
      return "It is parting from agents that it overlaps.";
    case Holdup_Cause.DODGE:
      return `It keeps out of the way of ${named("something that moves")}.`;
    case Holdup_Cause.SCHEDULE:
      return `It waits for ${named("a scheduled body")} to pass.`;
    case Holdup_Cause.LINK:
      return `It waits at the link ${name}, ${options?.links === LinkUse.STOP ? "for its game to teleport it" : "until the exit is clear"}.`;
    case Holdup_Cause.TILE:
      return `It waits for ${named("a tile")} to load.`;
    case Holdup_Cause.BLOCKED:
      return `It cannot get past ${named("the level or an obstacle")}.`;
    default:
      return "";
  }
}
