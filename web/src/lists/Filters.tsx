import type { InputHTMLAttributes } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { capitalized } from "../format";
import { Tabs } from "../parts/layout";
import { address, go, hrefWith } from "../state/address";
import { ALL_NAMESPACES, useSession } from "../state/session";
import { useStore } from "../state/store";
import type { Kind, List, Summary } from "../types";

const TYPING_PAUSE_MS = 300;
const JOB_STATES = ["running", "queued", "suspended", "failed", "succeeded", "stopped"];
// The server counts only the jobs that exist, which for the other states are not all.
const COUNTED_JOB_STATES = JOB_STATES.slice(0, 3);

interface FieldProps extends InputHTMLAttributes {
  label: string;
  parameter: string;
  /** Is the parameter's value when the field is empty. */
  blank?: string;
}

/** Keeps one parameter of the address equal to what is typed. */
function Field({ label, parameter, blank = "", ...input }: FieldProps) {
  const value = useStore(address).query[parameter] ?? blank;
  const [typed, setTyped] = useState<string>();
  const isEditing = useRef(false);
  useLayoutEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      // Back undoes all that was typed since the field got the focus.
      go(hrefWith({ [parameter]: typed || blank, limit: undefined }), isEditing.current);
      isEditing.current = true;
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, parameter, blank]);
  return (
    <label class={`field ${parameter}`}>
      {label}
      <input
        {...input}
        value={typed ?? (value === blank ? "" : value)}
        autocapitalize="off"
        spellcheck={false}
        onFocus={() => (isEditing.current = false)}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </label>
  );
}

export function Filters({ kind, list }: { kind: Kind; list?: List<Summary> }) {
  const { state = "" } = useStore(address).query;
  const counts = list?.states ?? {};
  const isJobs = kind === "jobs";
  const states = new Set(["", ...(isJobs ? JOB_STATES : Object.keys(counts)), state]);
  const stateTab = (each: string) => {
    const amount =
      (!isJobs || COUNTED_JOB_STATES.includes(each)) && list?.isComplete && counts[each];
    return {
      text: `${capitalized(each) || "All"} ${amount ? amount.toLocaleString("en") : ""}`,
      href: hrefWith({ state: each, limit: undefined }),
      isCurrent: each === state,
    };
  };
  const listed = list?.items.map(({ metadata }) => metadata.namespace) ?? [];
  const namespaces = new Set([...useSession().namespaces, ...listed]);
  return (
    <>
      <div class="filters" role="search">
        <Field
          label="Search"
          parameter="search"
          type="search"
          placeholder={isJobs ? "Name, command or cause" : "Name or cause"}
        />
        <Field
          label="Namespace"
          parameter="namespace"
          blank={ALL_NAMESPACES}
          placeholder="All"
          list="namespaces"
        />
        <Field label="Labels" parameter="labels" placeholder="team=vision" />
        {isJobs && (
          <Field label="Created on or before" parameter="day" type="date" max="9999-12-31" />
        )}
        <datalist id="namespaces">
          {[...namespaces].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      {(isJobs || states.size > 2 || state) && (
        <Tabs label="States" look="choices" tabs={[...states].map(stateTab)} />
      )}
    </>
  );
}
