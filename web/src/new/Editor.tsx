import { useRef } from "preact/hooks";

import { Badge } from "../parts/Badge";
import { Sentence } from "../parts/Sentence";
import type { Finding } from "../types";

interface Props {
  text: string;
  findings: Finding[];
  onInput: (text: string) => void;
}

/**
 * Edits YAML. A copy of the text lies under the text area, and carries the line numbers and
 * findings.
 */
export function Editor({ text, findings, onInput }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  const under = useRef<HTMLDivElement>(null);
  const lines = text.split("\n");
  const select = (line: number) => {
    const end = lines.slice(0, line).join("\n").length;
    area.current?.focus({ preventScroll: true });
    area.current?.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
    under.current?.children[line - 1]?.scrollIntoView({ block: "center" });
  };
  const numbered = lines.map((line, index) => {
    const finding = findings.find((each) => each.line === index + 1);
    return (
      <div key={index} class={finding?.severity}>
        <span>{line}</span>
        {finding && <em>{finding.message}</em>}
      </div>
    );
  });
  return (
    <>
      <div class="editor">
        <div>
          <div ref={under} class="under" aria-hidden>
            {numbered}
          </div>
          <textarea
            ref={area}
            aria-label="Manifest"
            placeholder="Paste a RayJob, with any ConfigMaps and Secrets that it needs."
            wrap="off"
            autocapitalize="off"
            spellcheck={false}
            value={text}
            onInput={(event) => onInput(event.currentTarget.value)}
          />
        </div>
      </div>
      <ul class="findings" aria-label="Findings" aria-live="polite">
        {findings.map(({ severity, line, field, message, rule }, index) => (
          <li key={index}>
            <Badge state={severity} />{" "}
            {line && (
              <button type="button" class="small" onClick={() => select(line)}>
                Line {line}
              </button>
            )}{" "}
            {field && <code>{field}:</code>} <Sentence text={message} />{" "}
            {rule && <span class="tag">{rule}</span>}
          </li>
        ))}
      </ul>
    </>
  );
}
