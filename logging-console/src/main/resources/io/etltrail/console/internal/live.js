// Pages work without this. It keeps a live page up to date, and lets "/" go to the search field.
"use strict";

const content = () => document.getElementById("content");
const all = (root, selector) => [...root.querySelectorAll(selector)];

// What the reader has changed. Each part is found again by its id or name, or else by its place among its like.
const KEPT = [
  { selector: "details", state: "open", isChanged: (part) => touched.has(part) },
  { selector: "input, textarea", state: "value", isChanged: (part) => part.value !== part.defaultValue },
  { selector: "input", state: "checked", isChanged: (part) => part.checked !== part.defaultChecked },
  { selector: "select", state: "value", isChanged: (part) => touched.has(part) },
  { selector: "div, pre, nav, figure, section", state: "scrollLeft", isChanged: (part) => part.scrollLeft !== 0 },
  { selector: "div, pre, nav, figure, section", state: "scrollTop", isChanged: (part) => part.scrollTop !== 0 },
];
const FOCUSABLE = "a:not([tabindex]), summary, button, input, select, textarea, [tabindex='0']";
const touched = new WeakSet();
addEventListener("click", (event) => {
  const summary = event.target.closest("summary");
  if (summary) touched.add(summary.parentElement);
});
addEventListener("change", (event) => touched.add(event.target));

function byKey(root, selector) {
  const counts = new Map();
  return new Map(all(root, selector).map((part) => {
    const name = part.id || part.querySelector(":scope > [id]")?.id || part.name || part.getAttribute("href") || "";
    const kind = `${part.tagName} ${name}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return [`${kind} ${counts.get(kind)}`, part];
  }));
}

function swapIn(fresh) {
  const changes = KEPT.map(({ selector, state, isChanged }) =>
    [...byKey(content(), selector)].filter(([, part]) => isChanged(part)).map(([key, part]) => [key, part[state]]));
  const focused = document.activeElement;
  const [focusKey] = [...byKey(content(), FOCUSABLE)].find(([, part]) => part === focused) ?? [];
  const { scrollX, scrollY } = window;
  content().replaceWith(fresh);
  KEPT.forEach(({ selector, state }, index) => {
    const parts = byKey(fresh, selector);
    for (const [key, value] of changes[index].filter(([key]) => parts.has(key))) {
      const part = parts.get(key);
      part[state] = value;
      touched.add(part);
    }
  });
  byKey(fresh, FOCUSABLE).get(focusKey)?.focus({ preventScroll: true });
  scrollTo(scrollX, scrollY);
}

// A swap would take away a selection, an open list of choices, or the caret.
function reasonToPause() {
  const selection = getSelection();
  if (!selection.isCollapsed && selection.containsNode(content(), true)) return "text is selected";
  const focused = document.activeElement;
  return content().contains(focused) && focused.matches("input, select, textarea") ? "a field is in use" : null;
}

function tell(text) {
  const notice = document.getElementById("stale");
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = !text;
}

// Returns what to tell the reader, if the page is not the newest.
async function refresh() {
  const STALE = "This page could not be refreshed, so it may be out of date.";
  try {
    // A redirect leads to the application's login, which is no page to swap in.
    const response = await fetch(location.href, { redirect: "manual", signal: AbortSignal.timeout(30000) });
    if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) {
      return `${STALE} Reload it to log in again.`;
    }
    if (!response.headers.get("Content-Type")?.startsWith("text/html")) return STALE;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A container's login form or a proxy's page may come in place of ours, and have that id too.
    const fresh = page.querySelector("main#content[data-live]");
    if (!fresh) return STALE;
    // The last facts are worth more than a page with only the fault.
    if (!response.ok && !document.getElementById("reason")) {
      return `${STALE} ${page.getElementById("reason")?.textContent ?? ""}`;
    }
    if (!reasonToPause()) {
      swapIn(fresh);
      document.title = page.title;
    }
    return "";
  } catch {
    return STALE;
  }
}

async function follow() {
  let fault = "";
  const show = () => {
    const pause = content().dataset.live && reasonToPause();
    tell(fault || (pause ? `Updates are paused while ${pause}.` : ""));
  };
  for (const type of ["selectionchange", "focusin", "focusout"]) document.addEventListener(type, () => setTimeout(show));
  while (content().dataset.live) {
    // A page that is seen again after a while is brought up to date at once.
    await new Promise((resume) => {
      setTimeout(resume, 1000 * (fault ? Math.min(3, content().dataset.live) : content().dataset.live));
      document.onvisibilitychange = resume;
    });
    if (!document.hidden && !reasonToPause()) fault = await refresh();
    show();
  }
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select, textarea") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.getElementById("key").select();
    document.getElementById("key").focus();
  }
});

follow();
