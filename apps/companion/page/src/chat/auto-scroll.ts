const NEAR_END_PX = 60;

/** A ref for a scroller's content. Keeps its end in view as either changes size, unless the person scrolled up. */
export function autoScroll(content: HTMLElement | null): (() => void) | undefined {
  const scroller = content?.parentElement;
  if (!content || !scroller) return undefined;
  let following = true;
  let lastTop = 0;
  const onScroll = (): void => {
    const { scrollHeight, scrollTop, clientHeight } = scroller;
    // Content may grow between a scroll and its event, so only a move upwards lets go.
    following = scrollHeight - scrollTop - clientHeight < NEAR_END_PX || (following && scrollTop >= lastTop);
    lastTop = scrollTop;
  };
  // Someone who opens a step wants to read it from its top.
  const onClick = ({ target }: Event): void => {
    if (target instanceof Element && target.closest("details:not([open]) > summary")) following = false;
  };
  const sizes = new ResizeObserver(() => following && scroller.scrollTo({ top: scroller.scrollHeight }));
  sizes.observe(content);
  sizes.observe(scroller);
  scroller.addEventListener("scroll", onScroll);
  content.addEventListener("click", onClick);
  return () => {
    sizes.disconnect();
    scroller.removeEventListener("scroll", onScroll);
    content.removeEventListener("click", onClick);
  };
}
