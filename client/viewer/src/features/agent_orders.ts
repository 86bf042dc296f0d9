import type { AgentDetail_Answer } from "../../generated/airlane/v1/inspection_pb";
import { Locomotion } from "../../generated/airlane/v1/walkers_pb";
import { during } from "../activity";
import { redirect, type AgentKey, type Order } from "../bridge";
import { button, row } from "../ui/dom";
import { reportFailure, showNotice } from "../ui/notice";
import type { Viewer } from "../viewer";
import { aimInside, standOff, underCeiling } from "./aim";
import { whileLinked } from "./edits";

/** A wanderer strays as far as it flies in this many seconds. */
const WANDER_SECONDS = 3;

/** Buttons that give the chosen agent another order. */
export function orderButtons(
  viewer: Viewer,
  chosen: () => (AgentKey & { detail: AgentDetail_Answer }) | undefined,
): HTMLElement {
  const give = (make: (detail: AgentDetail_Answer) => Order | Promise<Order>): Promise<void> =>
    whileLinked(async () => {
      const agent = chosen();
      if (!agent) throw new Error("Choose an agent first.");
      await redirect(agent, await make(agent.detail));
      showNotice(`Agent ${agent.agent} has the order from its next step, until its game gives it another.`);
    });
  const giving = (make: (detail: AgentDetail_Answer) => Order) => () =>
    void during(give(make)).catch(reportFailure);
  const send = (): void =>
    viewer.pointer.borrow("Click where the agent should go.", (ray) =>
      give(async ({ options, position }) => {
        const aim = await aimInside(viewer, await underCeiling(viewer, ray, viewer.space.toGrid(position)));
        const walks = options?.locomotion === Locomotion.WALK;
        const value = walks ? viewer.space.toWorld(aim.point) : standOff(viewer, aim, options?.radius ?? 0);
        return { kind: { case: "moveTo", value } };
      }),
    );
  return row(
    button("Send to…", send),
    button(
      "Stop",
      giving(() => ({ kind: { case: "stop", value: {} } })),
    ),
    button(
      "Wander",
      giving(({ position, options }) => ({
        kind: {
          case: "wander",
          value: { center: position, distance: WANDER_SECONDS * (options?.maxSpeed ?? 0) },
        },
      })),
    ),
  );
}
