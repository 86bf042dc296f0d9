import { LinkError, type Stamp } from "../bridge";
import { byId, element } from "./dom";
import { messageOf } from "./format";

let clearing: number | undefined;

/** Shows a message under the 3D view for a few seconds. */
export function showNotice(text: string, isFailure = false): void {
  const notice = byId("notice");
  notice.textContent = notice.title = text;
  notice.className = isFailure ? "bad" : "";
  clearTimeout(clearing);
  clearing = window.setTimeout(() => (notice.textContent = ""), isFailure ? 12_000 : 4_000);
}

/** Shows an error, unless it is a lost connection, which the header shows until it is restored. */
export function reportFailure(error: unknown): void {
  if (!(error instanceof LinkError)) showNotice(messageOf(error), true);
}

/** Shows why the page cannot start, in place of the 3D view and for good. */
export function showBreakdown(error: unknown): void {
  byId("stage").replaceChildren(element("p", "bad", messageOf(error)));
}

export function showLink({ revision }: Stamp): void {
  const link = byId("link");
  link.className = "good";
  link.textContent = link.title = `revision ${revision}`;
}

export function showLostLink(error: unknown): void {
  const link = byId("link");
  link.className = "bad";
  link.title = messageOf(error);
  // What follows a colon and a space is gRPC's detail.
  link.textContent = `Lost the world, and trying again: ${link.title.split(": ")[0] ?? ""}`;
}
