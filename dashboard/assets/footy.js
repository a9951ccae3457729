// Links without reloads, the reader's place, menus, the colour scheme, and noticing new data.

const root = document.documentElement;
root.style.colorScheme = localStorage.getItem("scheme") ?? "";

// Where no font has flags, a flag's two characters are drawn apart, as letters or empty boxes.
const ruler = document.createElement("canvas").getContext("2d");
const widthOf = (text) => ruler.measureText(text).width;
root.classList.toggle("has-flags", widthOf("🇫🇷") < 0.9 * (widthOf("🇫") + widthOf("🇷")));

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
  keepPlace();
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

// The browser would restore the reader's place before the page is there, so each entry of the history has its own.
history.scrollRestoration = "manual";
let shownPath = null;
let placeToRestore = history.state?.place;

function keepPlace() {
  if (placeToRestore === undefined) history.replaceState({ place: scrollY }, "");
}

function restorePlace(place, tries) {
  scrollTo(0, place);
  if (Math.abs(scrollY - place) > 1 && tries) setTimeout(restorePlace, 25, place, tries - 1);
}

addEventListener("scrollend", keepPlace);
addEventListener("popstate", () => (placeToRestore = history.state?.place));

function arrive(shown) {
  document.title = shown.title;
  if (shownPath !== null && shownPath !== shown.path) {
    scrollTo(0, 0);
    document.getElementById("content").focus({ preventScroll: true });
  }
  if (placeToRestore !== undefined) restorePlace(placeToRestore, 40);
  placeToRestore = undefined;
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
