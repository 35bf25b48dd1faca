// One line for each seat, over the whole match.

import { byId, svg } from "./dom.js";
import { SEATS, lastStep, match } from "./match.js";

const PLOT = { left: 44, right: 304, top: 8, bottom: 152 };
const needle = svg("line", { id: "needle", y1: PLOT.top - 4, y2: PLOT.bottom + 4 });

/**
 * @param {number} step
 * @returns {number}
 */
function chartX(step) {
  return PLOT.left + ((PLOT.right - PLOT.left) * step) / Math.max(lastStep, 1);
}

/** @param {(step: number) => void} onPick */
export function drawChart(onPick) {
  const { title, points } = match.chart;
  const values = points.flatMap((point) => point.slice(1));
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max((most - least) / 5, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const low = Math.floor(least / gap) * gap;
  const high = Math.max(Math.ceil(most / gap) * gap, low + gap);
  /** @type {(value: number) => number} */
  const chartY = (value) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - low)) / (high - low);

  const chart = byId("chart");
  byId("chart-title").textContent = title;
  for (let value = low; value <= high; value += gap) {
    const y = chartY(value);
    chart.append(svg("line", { x1: PLOT.left, x2: PLOT.right, y1: y, y2: y }));
    chart.append(svg("text", { x: PLOT.left - 4, y, "text-anchor": "end" }, String(value)));
  }
  const ends = SEATS.map((seat, i) => {
    const line = points.map(
      (point) => `${chartX(point[0]).toFixed(1)},${chartY(point[i + 1]).toFixed(1)}`,
    );
    chart.append(svg("polyline", { class: `seat-${seat}`, points: line.join(" ") }));
    return { seat, y: chartY(points.at(-1)?.[i + 1] ?? 0) };
  });
  // Each line ends in its seat's letter. Letters that would collide are moved apart.
  let floor = Infinity;
  for (const [i, { seat, y }] of ends.sort((a, b) => b.y - a.y).entries()) {
    floor = Math.max(Math.min(y, floor - 10), PLOT.top + (3 - i) * 10);
    chart.append(svg("text", { class: `seat-${seat}`, x: PLOT.right + 4, y: floor }, seat));
  }
  chart.append(needle);
  chart.addEventListener("click", (event) => {
    const toChart =
      needle instanceof SVGGraphicsElement ? needle.getScreenCTM()?.inverse() : undefined;
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toChart);
    onPick(Math.round((lastStep * (x - PLOT.left)) / (PLOT.right - PLOT.left)));
  });
}

/** @param {number} step */
export function moveNeedle(step) {
  for (const end of ["x1", "x2"]) needle.setAttribute(end, String(chartX(step)));
}
