import type { ComponentChildren } from "preact";

import { capitalized } from "../format";
import type { Polled } from "../state/polling";
import type { Answer } from "../types";
import { Sentence } from "./Sentence";

/** A message starts in lower case, since a command prints it after its own name. */
export function asSentence(message: string): string {
  return /^[a-z]+ /.test(message) ? capitalized(message) : message;
}

export function Notices({ notices }: { notices: string[] }) {
  return (
    <>
      {notices.map((notice) => (
        <p key={notice} class="notice">
          <Sentence text={asSentence(notice)} />
        </p>
      ))}
    </>
  );
}

export function Failure({ message }: { message: string }) {
  return (
    <p class="notice bad" role="alert">
      <Sentence text={asSentence(message)} />
    </p>
  );
}

interface Props<T> {
  polled: Polled<T>;
  children: (data: T) => ComponentChildren;
}

/** Shows an answer with its notices, or else why there is none. */
export function Loaded<T extends Answer>({ polled: { data, error }, children }: Props<T>) {
  if (error) return <Failure message={error.message} />;
  if (!data) return <p class="loading">Loading…</p>;
  return (
    <>
      {children(data)}
      <Notices notices={data.notices} />
    </>
  );
}
