import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { formatAmount, formatSeconds, isInBytes, MEASURES } from "../format";
import { useStore } from "../state/store";
import { isDark } from "../state/theme";
import type { Amounts, Usage } from "../types";

const HEIGHT = 170;
const COLOURS = ["#3b82f6", "#d97706"];
const BYTE_STEPS = Array.from({ length: 45 }, (_, power) => 2 ** power);
const SECOND_STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400, 604800];

export interface PlottedRun {
  name: string;
  usage: Usage;
}

interface Props {
  measure: keyof Amounts;
  runs: PlottedRun[];
}

/** Returns two series for each run, its use and its request, by the time since its first sample. */
function dataOf({ measure, runs }: Props): uPlot.AlignedData {
  return uPlot.join(
    runs.map(({ usage: { points, requested } }) => [
      points.map(({ at }) => (Date.parse(at) - Date.parse(points[0]?.at ?? at)) / 1000),
      points.map(({ used }) => used[measure] ?? null),
      points.map(() => requested[measure] ?? null),
    ]),
  );
}

function optionsOf(holder: HTMLElement, measure: keyof Amounts, names: string[]): uPlot.Options {
  const { color, fontFamily } = getComputedStyle(holder);
  const line = { stroke: "#8882", width: 1 };
  const axis = { stroke: color, font: `12px ${fontFamily}`, grid: line, ticks: { show: false } };
  const value = (_: uPlot, amount: number | null) => formatAmount(measure, amount);
  const label = (name: string, what: string) => (names.length > 1 ? `${name} ${what}` : what);
  return {
    width: holder.clientWidth,
    height: HEIGHT,
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: {
        time: false,
        range: ({ data: [times] }) => [0, Math.max(times[times.length - 1] ?? 0, 5)],
      },
      y: { range: (_, __, most) => [0, most * 1.15 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        incrs: SECOND_STEPS,
        values: (_, ticks) => ticks.map((tick) => formatSeconds(tick)),
      },
      {
        ...axis,
        size: isInBytes(measure) ? 66 : 44,
        incrs: isInBytes(measure) ? BYTE_STEPS : undefined,
        values: (plot, ticks) => ticks.map((tick) => value(plot, tick)),
      },
    ],
    series: [
      { label: "at", value: (_, at: number | null) => (at === null ? "" : formatSeconds(at)) },
      ...names.flatMap((name, index) => {
        const stroke = COLOURS[index];
        return [
          {
            label: label(name, "used"),
            value,
            stroke,
            width: 2,
            points: { size: 4, fill: stroke },
            fill: `${stroke ?? ""}1a`,
          },
          { label: label(name, "requested"), value, stroke, dash: [5, 5], points: { show: false } },
        ];
      }),
    ],
  };
}

function Plot({ measure, runs }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const dark = useStore(isDark);
  const names = runs.map(({ name }) => name).join("\n");

  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return;
    const made = new uPlot(optionsOf(element, measure, names.split("\n")), undefined, element);
    const resizer = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    resizer.observe(element);
    plot.current = made;
    return () => {
      resizer.disconnect();
      made.destroy();
    };
  }, [measure, names, dark]);
  useLayoutEffect(() => plot.current?.setData(dataOf({ measure, runs })));

  const describe = ({ name, usage: { points, requested } }: PlottedRun) => {
    const peak = Math.max(0, ...points.map(({ used }) => used[measure] ?? 0));
    const asked = formatAmount(measure, requested[measure]) || "none";
    return `${runs.length > 1 ? `${name}: ` : ""}peak ${formatAmount(measure, peak)}, ${asked} requested`;
  };
  return (
    <figure class="plot">
      <figcaption>
        <strong>{MEASURES[measure]}</strong> {runs.map(describe).join("; ")}
      </figcaption>
      <div ref={holder} aria-hidden />
    </figure>
  );
}

/** Plots what one or two runs used, summed over their pods, against what they asked for. */
export function UsagePlots({ runs }: { runs: PlottedRun[] }) {
  const isKnown = (measure: keyof Amounts) =>
    runs.some(
      ({ usage }) => measure in usage.requested || usage.points.some(({ used }) => measure in used),
    );
  const measures = (["cpu", "memory", "gpu", "gpuMemory"] as const).filter(isKnown);
  return (
    <div class="plots">
      {measures.map((measure) => (
        <Plot key={measure} measure={measure} runs={runs} />
      ))}
    </div>
  );
}
