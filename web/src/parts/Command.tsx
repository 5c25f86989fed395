import { useState } from "preact/hooks";

/** A browser has no clipboard for a page that comes over plain HTTP from another machine. */
export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState("");
  if (!isSecureContext) return null;
  const copy = () => void navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <button type="button" class="small" aria-label={`Copy ${label}`} onClick={copy}>
      {copied === text ? "Copied" : "Copy"}
    </button>
  );
}

/** Shows a command to type. */
export function Command({ text }: { text: string }) {
  return (
    <div class="command">
      <code>{text}</code>
      <CopyButton text={text} label="the command" />
    </div>
  );
}
