import { type RefCallback, useCallback, useRef, useState } from "react";

const NEAR_END_PX = 60;

/** `paused` is after a step was opened, and `away` after the person scrolled from the end. */
type Mode = "following" | "paused" | "away";

interface AutoScroll {
  /** For the content, whose parent scrolls. */
  ref: RefCallback<HTMLElement>;
  isAtEnd: boolean;
  /** Goes to the end, and keeps to it. */
  follow(): void;
  /** The same, unless the person has scrolled away. */
  resume(): void;
}

/** Keeps the end of a scroller's content in view as either changes size. */
export function useAutoScroll(): AutoScroll {
  const mode = useRef<Mode>("following");
  const settle = useRef(() => {});
  const [isAtEnd, setIsAtEnd] = useState(true);

  const ref = useCallback((content: HTMLElement | null) => {
    const scroller = content?.parentElement;
    if (!content || !scroller) return undefined;
    let lastTop = 0;
    const isNearEnd = (): boolean =>
      scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
    settle.current = () => {
      if (mode.current === "following") {
        scroller.scrollTo({ top: scroller.scrollHeight });
        lastTop = scroller.scrollTop;
      }
      setIsAtEnd(isNearEnd());
    };
    const onScroll = (): void => {
      const moved = scroller.scrollTop - lastTop;
      lastTop = scroller.scrollTop;
      if (moved === 0) return;
      // Content may grow between a scroll and its event, so only a move upwards stops the following.
      if (isNearEnd()) mode.current = "following";
      else if (moved < 0 || mode.current === "paused") mode.current = "away";
      setIsAtEnd(mode.current === "following");
    };
    // Someone who opens a step wants to read it from its top.
    const onClick = ({ target }: Event): void => {
      const opens = target instanceof Element && target.closest("details:not([open]) > summary");
      if (opens && mode.current === "following") mode.current = "paused";
    };
    const sizes = new ResizeObserver(() => settle.current());
    sizes.observe(content);
    sizes.observe(scroller);
    scroller.addEventListener("scroll", onScroll);
    content.addEventListener("click", onClick);
    return () => {
      sizes.disconnect();
      scroller.removeEventListener("scroll", onScroll);
      content.removeEventListener("click", onClick);
    };
  }, []);
  const follow = useCallback(() => {
    mode.current = "following";
    settle.current();
  }, []);
  const resume = useCallback(() => void (mode.current === "paused" && follow()), [follow]);
  return { ref, isAtEnd, follow, resume };
}
