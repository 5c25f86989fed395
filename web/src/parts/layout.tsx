// The frames that all views share.
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

interface Children {
  children?: ComponentChildren;
}

interface TitleProps extends Children {
  title: string;
  /** Is the link to the list that this view belongs to. */
  parent?: { text: string; href: string };
  badge?: ComponentChildren;
}

/** Heads a view, and names the browser's tab. Its children are the view's buttons. */
export function Title({ title, parent, badge, children }: TitleProps) {
  useEffect(() => {
    document.title = `${title} · Heliostat`;
  }, [title]);
  return (
    <div class="title">
      <div>
        {parent && <a href={parent.href}>{parent.text}</a>}
        <div class="row">
          <h1>{title}</h1>
          {badge}
        </div>
      </div>
      <div class="row">{children}</div>
    </div>
  );
}

export function Card({ title, children }: { title: string } & Children) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export interface Tab {
  text: string;
  href: string;
  isCurrent: boolean;
}

export function Tabs({
  label,
  tabs,
  look = "tabs",
}: {
  label: string;
  tabs: Tab[];
  look?: string;
}) {
  return (
    <nav class={look} aria-label={label}>
      {tabs.map(({ text, href, isCurrent }, index) => (
        <a key={index} href={href} aria-current={isCurrent ? "page" : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

/** Lists named values, and leaves out the empty ones. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }) {
  const known = Object.entries(facts).filter(([, value]) => Boolean(value));
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
