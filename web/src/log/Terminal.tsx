import type { Ref } from "preact";
import { useMemo } from "preact/hooks";

import { type Span, spansOf } from "./screen";

/** Shows `text`, with each occurrence of `wanted` marked. */
export function Marked({ text, wanted }: { text: string; wanted?: string }) {
  if (!wanted) return <>{text}</>;
  const pattern = new RegExp(`(${wanted.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")})`, "i");
  const pieces = text.split(pattern);
  return (
    <>{pieces.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))}</>
  );
}

function Coloured({ span, wanted }: { span: Span; wanted?: string }) {
  const { fg, bg, decorations, content } = span;
  const text = <Marked text={content} wanted={wanted} />;
  if (!fg && !bg && decorations.length === 0) return text;
  const classes = [...decorations, fg && "fg", bg && "bg"].filter(Boolean);
  const style = { "--fg": fg ? `rgb(${fg})` : null, "--bg": bg ? `rgb(${bg})` : null };
  return (
    <span class={classes.join(" ")} style={style}>
      {text}
    </span>
  );
}

interface Props {
  label: string;
  text: string;
  wanted?: string;
  paneRef?: Ref<HTMLPreElement>;
  onScroll?: () => void;
}

export function Terminal({ label, text, wanted, paneRef, onScroll }: Props) {
  const content = useMemo(
    () => spansOf(text).map((span, index) => <Coloured key={index} span={span} wanted={wanted} />),
    [text, wanted],
  );
  return (
    <pre
      class="terminal"
      role="group"
      aria-label={label}
      tabIndex={0}
      ref={paneRef}
      onScroll={onScroll}
    >
      {content}
    </pre>
  );
}
