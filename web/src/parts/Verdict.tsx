import type { ComponentChildren } from "preact";

import { Terminal } from "../log/Terminal";
import type { Diagnosis } from "../types";
import type { Tone } from "./Badge";
import { Facts } from "./layout";
import { Sentence } from "./Sentence";

interface Props {
  tone: Tone;
  headline: string;
  diagnosis?: Partial<Diagnosis> | null;
  children?: ComponentChildren;
}

/** A traceback has its point at its end. */
function scrollToEnd(pane: HTMLElement | null): void {
  requestAnimationFrame(() => pane?.scrollTo(0, pane.scrollHeight));
}

/** Says how an object is doing, and if something is wrong, its cause and the remedy. */
export function Verdict({ tone, headline, diagnosis, children }: Props) {
  const { cause, summary, remedy, evidence } = diagnosis ?? {};
  const facts = {
    [cause || tone === "bad" ? "Cause" : "Status"]: summary && (
      <>
        <Sentence text={summary} /> {cause && <span class="tag">{cause}</span>}
      </>
    ),
    Remedy: remedy && <Sentence text={remedy} />,
    Evidence: evidence && <Terminal label="Evidence" text={evidence} paneRef={scrollToEnd} />,
  };
  return (
    <section class={`verdict ${tone}`} aria-label="Verdict">
      <h2>
        <Sentence text={headline} />
      </h2>
      {Object.values(facts).some(Boolean) && <Facts facts={facts} />}
      {children}
    </section>
  );
}
