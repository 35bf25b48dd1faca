// Where the replay stands, and the keys, buttons and links that move it.

import { drawChart, moveNeedle } from "./chart.js";
import { byId } from "./dom.js";
import { SEATS, lastStep, match, stepAt, stepIds } from "./match.js";
import { drawMarks, drawStory, drawSummary, linkTo, marksFor } from "./panels.js";
import { drawTable } from "./table.js";

/** @import { Eyes } from "./match.js" */

const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const numberField = /** @type {HTMLInputElement} */ (byId("number"));
const now = {
  ...match.start,
  marks: marksFor(match.start.eyes),
  pauseMs: 800,
  player: 0,
  linker: 0,
};

/** @param {number} index */
function goTo(index) {
  now.step = Math.max(0, Math.min(index, lastStep));
  const step = stepAt(now.step);
  drawTable(step, now.eyes);
  drawStory(
    step,
    now.marks.filter((mark) => mark.step === now.step),
    now.eyes,
  );
  moveNeedle(now.step);
  slider.value = String(now.step);
  slider.ariaValueText = `${match.unit} ${parseInt(step.id)}`;
  numberField.value = String(parseInt(step.id));
  document.body.dataset.at = step.id;
  // Browsers refuse to rewrite the address as often as a held key repeats.
  clearTimeout(now.linker);
  now.linker = setTimeout(writeAddress, 200);
}

function writeAddress() {
  try {
    history.replaceState(null, "", linkTo(now.step, now.eyes));
  } catch {
    // A mail program's preview has no address to write to.
  }
}

/** @param {number} index */
function jump(index) {
  setPlaying(false);
  goTo(index);
}

/** @param {Eyes} eyes */
function lookThrough(eyes) {
  Object.assign(now, { eyes, marks: marksFor(eyes) });
  for (const radio of byId("eyes").querySelectorAll("input")) radio.checked = radio.value === eyes;
  drawMarks(now.marks, eyes, jump);
  goTo(now.step);
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  clearTimeout(now.player);
  now.player = isPlaying && now.step < lastStep ? setTimeout(playOn, now.pauseMs) : 0;
  byId("play").ariaPressed = String(now.player !== 0);
}

function playOn() {
  goTo(now.step + 1);
  setPlaying(!now.marks.some((mark) => mark.step === now.step && mark.tone === "fault"));
}

/**
 * The step with this id or, failing that, the last before that number.
 * @param {string} id
 * @returns {number}
 */
function stepNamed(id) {
  if (stepIds.includes(id)) return stepIds.indexOf(id);
  return Number.isNaN(parseInt(id))
    ? now.step
    : stepIds.findLastIndex((it) => parseInt(it) <= parseInt(id));
}

/**
 * @param {string | null} text
 * @returns {Eyes}
 */
function eyesNamed(text) {
  return SEATS.find((seat) => seat === text?.toUpperCase()) ?? "all";
}

function followAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  const at = link.get("at");
  if (at !== null) jump(stepNamed(at));
  lookThrough(at === null && !link.has("as") ? now.eyes : eyesNamed(link.get("as")));
}

/** @type {(stops: number[]) => number | undefined} */
const nextOf = (stops) => stops.find((step) => step > now.step);
/** @type {(stops: number[]) => number | undefined} */
const previousOf = (stops) => stops.findLast((step) => step < now.step);
/** @type {(isAdvice: boolean) => number[]} */
const marked = (isAdvice) =>
  now.marks.filter((it) => (it.tone === "advice") === isAdvice).map((it) => it.step);

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowRight: () => jump(now.step + 1),
  ArrowLeft: () => jump(now.step - 1),
  Home: () => jump(0),
  End: () => jump(lastStep),
  t: () => jump(nextOf(match.tricks) ?? lastStep),
  T: () => jump(previousOf(match.tricks) ?? 0),
  r: () => jump(nextOf(match.rounds) ?? lastStep),
  R: () => jump(previousOf(match.rounds) ?? 0),
  f: () => jump(nextOf(marked(false)) ?? marked(false).at(0) ?? now.step),
  F: () => jump(previousOf(marked(false)) ?? marked(false).at(-1) ?? now.step),
  m: () => jump(nextOf(marked(true)) ?? marked(true).at(0) ?? now.step),
  M: () => jump(previousOf(marked(true)) ?? marked(true).at(-1) ?? now.step),
  g: () => numberField.select(),
  " ": () => {
    if (now.step === lastStep) goTo(0);
    setPlaying(now.player === 0);
  },
  "+": () => (now.pauseMs = Math.max(now.pauseMs / 2, 50)),
  "-": () => (now.pauseMs = Math.min(now.pauseMs * 2, 3200)),
  ...Object.fromEntries([..."neswa"].map((key) => [key, () => lookThrough(eyesNamed(key))])),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const pressesButton =
    key === " " && target instanceof HTMLButtonElement && target.matches(":focus-visible");
  if (event.ctrlKey || event.metaKey || event.altKey || target === numberField || pressesButton)
    return;
  if (!Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  KEYS[key]();
});
for (const button of document.querySelectorAll("button")) {
  const { key } = button.dataset;
  button.addEventListener("click", (event) => {
    if (key) KEYS[key]();
    // After a click with the mouse, the space bar is still to play and pause.
    if (event.detail > 0) button.blur();
  });
}
for (const radio of byId("eyes").querySelectorAll("input")) {
  radio.addEventListener("change", () => lookThrough(eyesNamed(radio.value)));
}
byId("go").addEventListener("submit", (event) => {
  event.preventDefault();
  jump(stepNamed(numberField.value.trim()));
  numberField.blur();
});
byId("link").addEventListener("click", async () => {
  const link = new URL(linkTo(now.step, now.eyes), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    byId("link").textContent = "Copied";
    setTimeout(() => (byId("link").textContent = "Copy link"), 1500);
  } catch {
    prompt("The link to this step", link);
  }
});
byId("verdict").addEventListener("click", () => byId("audit").scrollIntoView());
slider.max = String(lastStep);
slider.addEventListener("input", () => jump(slider.valueAsNumber));
window.addEventListener("hashchange", () => {
  followAddress();
  window.scrollTo(0, 0);
});
new ResizeObserver(() => drawTable(stepAt(now.step), now.eyes)).observe(byId("table"));

drawSummary();
drawChart(jump);
followAddress();
