import { useVirtualizer } from "@tanstack/react-virtual";
import { Search, SearchX } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from "react";
import { navigate } from "wouter/use-browser-location";
import { skillUrl } from "../../navigation/skill-url.ts";
import { Button } from "../../ui/button.tsx";
import { useCursor } from "../../ui/cursor.ts";
import { Select } from "../../ui/form.tsx";
import { Failure } from "../../ui/notice.tsx";
import { Empty, Spinner } from "../../ui/states.tsx";
import { type Filters, type Listed, ORDERS, SCOPES, STATUSES, UNFILTERED } from "./filters.ts";
import styles from "./finder.module.css";
import { Footer } from "./footer.tsx";
import { SkillLine } from "./line.tsx";
import { Selection } from "./selection.tsx";
import { useFound } from "./use-found.ts";

const LINE_REM = 5;

/** Searches the library, and draws only the lines in view. The arrow keys and Enter work from the field and the list. */
export function Finder({ skills, current }: { skills: Listed[]; current?: string }): ReactNode {
  const [query, setQuery] = useState("");
  const [filters, setFilters] = useState(UNFILTERED);
  const { found, searching, error } = useFound(skills, query.trim(), filters);

  const [selected, setSelected] = useState<ReadonlySet<string>>();
  const tick = (id: string): void => {
    const next = new Set(selected);
    if (!next.delete(id)) next.add(id);
    setSelected(next);
  };

  const listId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [lineHeight] = useState(
    () => LINE_REM * parseFloat(getComputedStyle(document.documentElement).fontSize),
  );
  const lines = useVirtualizer({
    count: found.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => lineHeight,
    overscan: 10,
    paddingStart: 6,
    paddingEnd: 6,
  });
  const cursor = useCursor(found.length, (index) => lines.scrollToIndex(index));
  const point = (index: number): void => {
    cursor.moveTo(index);
    lines.scrollToIndex(index);
  };
  const reveal = useEffectEvent((id?: string) => {
    const index = found.findIndex((skill) => skill.id === id);
    if (index >= 0) point(index);
  });
  useEffect(() => reveal(current), [current]);

  const look = (text: string, changes?: Partial<Filters>): void => {
    setQuery(text);
    if (changes) setFilters({ ...filters, ...changes });
    point(0);
  };
  const pointed = found[cursor.index];
  const steering = {
    "aria-activedescendant": lines.getVirtualIndexes().includes(cursor.index)
      ? `${listId}-${cursor.index}`
      : undefined,
    onKeyDown(event: KeyboardEvent): void {
      if (event.nativeEvent.isComposing || cursor.steer(event)) return;
      if (event.key !== "Enter" || !pointed) return;
      if (selected) tick(pointed.id);
      else navigate(skillUrl(pointed.id));
    },
  };

  return (
    <div className={styles.finder}>
      <search className={styles.controls}>
        <div className={styles.field}>
          {searching ? <Spinner /> : <Search />}
          <input
            role="combobox"
            aria-label="Search skills"
            aria-controls={listId}
            aria-expanded={found.length > 0}
            aria-keyshortcuts="/"
            placeholder="Search skills"
            autoComplete="off"
            spellCheck={false}
            value={query}
            onChange={({ target }) => look(target.value)}
            {...steering}
          />
          <kbd aria-hidden>/</kbd>
        </div>
        <div className={styles.filters}>
          <Select
            label="Scope"
            options={SCOPES}
            value={filters.scope}
            onChange={(scope) => look(query, { scope })}
          />
          <Select
            label="Status"
            options={STATUSES}
            value={filters.status}
            onChange={(status) => look(query, { status })}
          />
          <Select
            label="Order"
            options={query.trim() ? ORDERS.with(0, ["name", "By match"]) : ORDERS}
            value={filters.order}
            onChange={(order) => look(query, { order })}
          />
        </div>
        <Failure error={error} />
      </search>
      <div
        ref={scroller}
        id={listId}
        role="listbox"
        aria-label="Skills"
        aria-multiselectable={Boolean(selected)}
        tabIndex={0}
        hidden={found.length === 0}
        className={styles.list}
        {...steering}
      >
        <div style={{ height: lines.getTotalSize() }} />
        {lines.getVirtualItems().map(({ index, start, size }) => {
          const skill = found[index];
          return (
            skill && (
              <SkillLine
                key={skill.id}
                skill={skill}
                id={`${listId}-${index}`}
                aria-selected={selected?.has(skill.id) ?? skill.id === current}
                ticked={selected?.has(skill.id)}
                onClick={(event) => {
                  if (!selected) return;
                  event.preventDefault();
                  tick(skill.id);
                }}
                aria-posinset={index + 1}
                aria-setsize={found.length}
                data-pointed={skill === pointed}
                style={{ top: start, height: size }}
              />
            )
          );
        })}
      </div>
      {found.length === 0 && !searching && (
        <Empty
          icon={SearchX}
          title={skills.length > 0 ? "No skill matches" : "No skills yet"}
          actions={
            skills.length > 0 && <Button onClick={() => look("", UNFILTERED)}>Show every skill</Button>
          }
        >
          {skills.length > 0 ? "Try other words, or fewer filters." : "Install some, or write your first."}
        </Empty>
      )}
      {selected ? (
        <Selection
          selected={skills.filter(({ id }) => selected.has(id))}
          onAll={() => setSelected(new Set([...selected, ...found.map(({ id }) => id)]))}
          onDone={() => setSelected(undefined)}
        />
      ) : (
        <Footer shown={found.length} total={skills.length} onSelect={() => setSelected(new Set())} />
      )}
    </div>
  );
}
