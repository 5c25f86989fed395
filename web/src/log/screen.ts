// Lays a program's output out as a terminal would.
import Anser from "anser";

const TOKEN = new RegExp(
  [
    String.raw`\x1b\[(?<amount>[0-?]*)[ -/]*(?<code>[@-~])`,
    String.raw`\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?`, // This sets a title or a link.
    String.raw`\x1b[ -/]*[0-~]`, // Any other escape code is dropped.
    String.raw`[\r\n\x08]`,
    String.raw`(?<text>[^\x00-\x08\x0a-\x1f]+)`,
  ].join("|"),
  "g",
);

/** Keeps the last form of each line that was redrawn, and of all escape codes only the colours. */
function redraw(output: string): string {
  const lines = [""];
  let row = 0;
  let isAtStart = true;
  let colours = "";
  for (const { 0: token, groups: { amount, code, text } = {} } of output.matchAll(TOKEN)) {
    if (text) {
      lines[row] = (isAtStart ? "" : (lines[row] ?? "")) + colours + text;
      isAtStart = false;
      colours = "";
    } else if (code === "m") {
      // Anser does not know the form with colons, and would lose the text after it.
      if (!/[^\d;]/.test(amount ?? "")) colours += token;
    } else if (code === "K") {
      if (isAtStart || amount === "2") lines[row] = "";
    } else if (code === "A" || code === "F") {
      row = Math.max(row - (Number(amount) || 1), 0);
      isAtStart = true;
    } else if (code === "B" || code === "E") {
      row = Math.min(row + (Number(amount) || 1), lines.length - 1);
      isAtStart = true;
    } else if (token === "\n") {
      lines[row] = (lines[row] ?? "") + colours;
      colours = "";
      lines[++row] ??= "";
      isAtStart = true;
    } else if (token === "\b") {
      lines[row] = lines[row]?.slice(0, -1) ?? "";
    } else if (token === "\r" || code === "G") {
      isAtStart = true;
    }
  }
  return lines.join("\n").trimEnd();
}

export type Span = Anser.AnserJsonEntry;

export function spansOf(output: string): Span[] {
  return Anser.ansiToJson(redraw(output), { remove_empty: true });
}
