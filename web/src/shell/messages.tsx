// What the page tells or asks the user after a click.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { asSentence } from "../parts/Loaded";
import { Sentence } from "../parts/Sentence";
import { token } from "../state/api";
import { Store, useStore } from "../state/store";

const TOAST_MS = 6000;

interface Toast {
  lines: string[];
  isFailure?: boolean;
}

const toast = new Store<Toast | null>(null);
token.subscribe(() => toast.set(null));
addEventListener("hashchange", () => toast.set(null));

/**
 * A failure, or a result that comes with notices, stays until the user dismisses it or moves on.
 */
export function tell(shown: Toast): void {
  toast.set(shown);
  if (shown.isFailure || shown.lines.length > 1) return;
  setTimeout(() => {
    if (toast.value === shown) toast.set(null);
  }, TOAST_MS);
}

export function tellFailure(error: unknown): void {
  tell({ lines: [(error as Error).message], isFailure: true });
}

export function Toasts() {
  const shown = useStore(toast);
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={shown.isFailure ? "toast bad" : "toast good"}>
          <div tabIndex={0}>
            {shown.lines.map((line) => (
              <p key={line}>
                <Sentence text={asSentence(line)} />
              </p>
            ))}
          </div>
          <button class="small" onClick={() => toast.set(null)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}

interface Prompt {
  title: string;
  body: ComponentChildren;
  /** Names the button that confirms. Without it, the dialog can only be closed. */
  verb?: string;
}

const prompt = new Store<(Prompt & { answer: (yes: boolean) => void }) | null>(null);

/** Shows a dialog, and returns whether the user has confirmed. */
export function ask(asked: Prompt): Promise<boolean> {
  return new Promise((answer) => prompt.set({ ...asked, answer }));
}

export function Dialog() {
  const asked = useStore(prompt);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), [asked]);
  if (!asked) return null;
  const close = (yes: boolean) => {
    dialog.current?.close();
    prompt.set(null);
    asked.answer(yes);
  };
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onCancel={() => close(false)}>
      <h2 id="dialog-title">{asked.title}</h2>
      <div>{asked.body}</div>
      <div class="row">
        <button onClick={() => close(false)}>{asked.verb ? "Cancel" : "Close"}</button>
        {asked.verb && (
          <button class="danger" onClick={() => close(true)}>
            {asked.verb}
          </button>
        )}
      </div>
    </dialog>
  );
}
