import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useMemo, useState } from "react";
import { useLibrary } from "../server/reads.ts";
import { matching } from "../text/matching.ts";
import { useCursor } from "../ui/cursor.ts";
import styles from "./completion.module.css";

const MOST_OFFERS = 7;
const COMMANDS = [
  { id: "plan", argumentHint: "[task|go|off]", description: "Only look and plan, until /plan go" },
  { id: "diff", argumentHint: "", description: "Show this chat's edits" },
  { id: "undo", argumentHint: "", description: "Take back the last turn's edits" },
  { id: "permissions", argumentHint: "[revoke <n>]", description: "List what you approved in advance" },
];

interface Completion {
  list: ReactNode;
  field: ComponentProps<"textarea">;
  /** Handles a key press, and returns whether the list used it. */
  onKey(event: KeyboardEvent): boolean;
}

/** Offers skills and commands while a message is only a slash and the start of a name. */
export function useCompletion(text: string, setText: (text: string) => void): Completion {
  const listId = useId();
  const [dismissed, setDismissed] = useState<string>();
  const typed = text === dismissed ? undefined : /^\/(\S*)$/.exec(text)?.[1];
  const skills = useLibrary({ enabled: typed !== undefined }).data?.skills;
  const offers = useMemo(() => {
    if (typed === undefined || !skills) return [];
    const loadable = skills.filter(({ enabled, userInvocable }) => enabled && userInvocable);
    // A skill that is named like a command needs the long form.
    const found = matching(loadable, typed).map((skill) =>
      COMMANDS.some(({ id }) => id === skill.id) ? { ...skill, id: `skill ${skill.id}` } : skill,
    );
    const commands = COMMANDS.filter(({ id }) => id.startsWith(typed.toLowerCase()));
    const isWhole = commands.some(({ id }) => id === typed.toLowerCase());
    return (isWhole ? [...commands, ...found] : [...found, ...commands]).slice(0, MOST_OFFERS);
  }, [skills, typed]);
  const cursor = useCursor(offers.length);
  const current = offers[cursor.index];
  if (!current) return { list: null, field: {}, onKey: () => false };

  const take = (id: string): void => {
    setText(`/${id} `);
    cursor.moveTo(0);
  };
  return {
    field: {
      "aria-autocomplete": "list",
      "aria-controls": listId,
      "aria-activedescendant": `${listId}-${cursor.index}`,
    },
    onKey(event) {
      if (event.key === "Enter" && current.id === typed && COMMANDS.some(({ id }) => id === typed))
        return false;
      if (event.key === "Escape") setDismissed(text);
      else if (["Enter", "Tab"].includes(event.key) && !event.shiftKey) take(current.id);
      else return cursor.steer(event);
      event.preventDefault();
      return true;
    },
    list: (
      // Pressing on the list must not take the focus from the field.
      <div
        id={listId}
        className={styles.offers}
        role="listbox"
        aria-label="Skills"
        onMouseDown={(event) => event.preventDefault()}
      >
        {offers.map(({ id, argumentHint, description }, index) => (
          <button
            key={id}
            id={`${listId}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={id === current.id}
            onClick={() => take(id)}
          >
            <strong className="clip">/{id}</strong>
            {argumentHint && <code className="clip muted">{argumentHint}</code>}
            <span className="grow clip small muted">{description}</span>
          </button>
        ))}
      </div>
    ),
  };
}
