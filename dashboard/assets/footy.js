// Links without reloads, menus, the colour scheme, and noticing new data.

const root = document.documentElement;
root.style.colorScheme = localStorage.getItem("scheme") ?? "";

function switchScheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.style.colorScheme = (root.style.colorScheme || preferred) === "dark" ? "light" : "dark";
  localStorage.setItem("scheme", root.style.colorScheme);
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']:not([download])");
  closeMenus(link ? null : event.target.closest(".menu"));
  if (event.target.closest(".scheme")) switchScheme();
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  link.closest(".menu")?.querySelector("summary").focus();
  history.pushState(null, "", link.href);
  dispatchEvent(new PopStateEvent("popstate"));
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest(".menu")?.querySelector("summary").focus();
  closeMenus(null);
});

document.addEventListener("keyup", (event) => {
  if (event.key === "Tab") closeMenus(event.target.closest(".menu"));
});

let shownPath = null;

function arrive(shown) {
  document.title = shown.title;
  if (shownPath !== null && shownPath !== shown.path) {
    scrollTo(0, 0);
    document.getElementById("content").focus({ preventScroll: true });
  }
  shownPath = shown.path;
}

// Returns the revision to draw, and whether the server answered.
async function poll(tick, revision, shown, idle) {
  const unchanged = window.dash_clientside.no_update;
  const reply = await fetch("/revision").catch(() => null);
  if (!reply?.ok) return [unchanged, false];
  const stamp = await reply.text();
  const outdated = stamp !== revision.stamp || !shown || shown.changing;
  return [outdated && idle ? { stamp, tick } : unchanged, true];
}

window.dash_clientside = { ...window.dash_clientside, footy: { arrive, poll } };
