import type { Amounts } from "./types";

/** Returns the largest units, as the commands do: "45s", "3m20s", "2d3h". */
export function formatSeconds(seconds: number, units = 2): string {
  const whole = Math.max(Math.floor(seconds), 0);
  const parts: [number, string][] = [
    [Math.floor(whole / 86400), "d"],
    [Math.floor(whole / 3600) % 24, "h"],
    [Math.floor(whole / 60) % 60, "m"],
    [whole % 60, "s"],
  ];
  const first = parts.findIndex(([amount]) => amount > 0);
  if (first < 0) return "0s";
  const shown = parts.slice(first, first + units).filter(([amount]) => amount > 0);
  return shown.flat().join("");
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power] ?? ""}`;
}

/** A job reports null for a metric that was not finite. */
export function formatMetric(value: number | null): string {
  if (value === null) return "nan";
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
}

export const MEASURES: Record<keyof Amounts, string> = {
  cpu: "CPU",
  memory: "Memory",
  objectStore: "Object store",
  gpu: "GPU",
  gpuMemory: "GPU memory",
};

export function isInBytes(measure: keyof Amounts): boolean {
  return measure !== "cpu" && measure !== "gpu";
}

export function formatAmount(measure: keyof Amounts, amount: number | null | undefined): string {
  if (amount === undefined || amount === null) return "";
  return isInBytes(measure) ? formatBytes(amount) : String(Number(amount.toFixed(2)));
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function formatDate(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}
