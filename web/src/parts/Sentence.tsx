/** Shows a message from the server, with what it has between backticks as code. */
export function Sentence({ text }: { text: string }) {
  const pieces = text.split(/`([^`\n]+)`/);
  return (
    <>{pieces.map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>
  );
}
