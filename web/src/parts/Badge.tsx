import { capitalized } from "../format";

export type Tone = "good" | "busy" | "waiting" | "bad" | "quiet";

const STATES: [Tone, string][] = [
  ["good", "succeeded ready healthy scheduled added"],
  ["busy", "running upgrading progressing rollingback deploying updating upscaling downscaling"],
  ["waiting", "queued starting initializing pending suspending terminating warning changed"],
  ["bad", "failed invalid unavailable updatefailed unscheduled unhealthy deploy_failed error"],
];

export function toneOf(state: string): Tone {
  return STATES.find(([, words]) => words.split(" ").includes(state.toLowerCase()))?.[0] ?? "quiet";
}

/** A job that runs is busy, but a service that runs is well. */
export function toneOfService(state: string): Tone {
  return state.toLowerCase() === "running" ? "good" : toneOf(state);
}

export function Badge({ state, tone = toneOf(state) }: { state: string; tone?: Tone }) {
  return <span class={`badge ${tone}`}>{capitalized(state)}</span>;
}
