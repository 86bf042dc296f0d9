// Strings only ever become text nodes here, so a name from a map or a world cannot become markup.

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page lacks #${id}`);
  return found;
}

export function button(label: string, press: () => void): HTMLButtonElement {
  const made = element("button", "", label);
  made.addEventListener("click", press);
  return made;
}

export function row(...children: Child[]): HTMLElement {
  return element("div", "row", ...children);
}

export function folder(title: string, open: boolean, ...children: Child[]): HTMLDetailsElement {
  const made = element("details", "", element("summary", "", title), ...children);
  made.open = open;
  made.ariaLabel = title;
  return made;
}

/** A panel on the left, for settings. */
export function addControls(title: string, open: boolean, ...children: Child[]): HTMLElement {
  return byId("controls").appendChild(folder(title, open, ...children));
}

/** A panel on the right, for results. */
export function addReadings(title: string, ...children: Child[]): HTMLDetailsElement {
  return byId("readings").appendChild(folder(title, true, ...children));
}

export function facts(pairs: [string, string][]): HTMLElement {
  return element(
    "dl",
    "",
    ...pairs.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]),
  );
}

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Whether a key is meant for a control, and not for a camera or a craft. */
export function isTyping(event: KeyboardEvent): boolean {
  const { target } = event;
  const takesKeys =
    target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type !== "checkbox");
  return takesKeys || event.ctrlKey || event.metaKey || event.altKey;
}

/**
 * Takes the focus off a menu or slider after use, or it would capture the flight keys. Keyboard users keep
 * it.
 */
export function returnFocusTo(home: HTMLElement): void {
  let usesPointer = false;
  addEventListener("pointerdown", () => (usesPointer = true), { capture: true });
  addEventListener("keydown", ({ key }) => (usesPointer &&= key !== "Tab"));
  addEventListener("change", ({ target }) => {
    const isTyped = target instanceof HTMLInputElement && target.type === "number";
    if (usesPointer && !isTyped) home.focus();
  });
}
