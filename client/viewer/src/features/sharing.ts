import { during } from "../activity";
import { button, byId } from "../ui/dom";
import { showNotice } from "../ui/notice";
import type { Viewer } from "../viewer";
import { commandOf } from "./path_query";

/**
 * Browsers give a plain HTTP page a clipboard only on loopback. Elsewhere, the user is shown the text to
 * copy.
 */
async function copy(text: string): Promise<void> {
  try {
    await during(navigator.clipboard.writeText(text));
    showNotice(`Copied ${text}`);
  } catch {
    prompt("Copy this:", text);
  }
}

export function addSharing({ settings, space, setup }: Viewer): void {
  const command = (): string | undefined =>
    commandOf({ ...settings.now, ...(setup.live && { placed: "" }) }, space, setup.target);
  const commandButton = button("Copy the route command", () => void copy(command() ?? ""));
  byId("sharing").append(
    button("Copy a link", () => void copy(settings.save())),
    commandButton,
  );
  settings.watch(["from", "to"], () => (commandButton.disabled = command() === undefined));
}
