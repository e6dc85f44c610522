import { createContext, type ReactNode, use } from "react";
import { Link } from "wouter";

const TO_THE_WEB = /^(?:https?:\/\/|mailto:)/i;

/** Where the app shows each file that lies beside a text, by the file's encoded path. */
export const FilePlaces = createContext<ReadonlyMap<string, string>>(new Map());

/** A link leads to the web, to a known file, or nowhere. */
export function MarkdownLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const place = use(FilePlaces).get(href.replace(/^\.\/|#.*/g, ""));
  if (place)
    return (
      <Link href={place} title={href}>
        {children}
      </Link>
    );
  if (!TO_THE_WEB.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
