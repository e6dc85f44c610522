const REGION = "section[tabindex]";

/** When the focused element is hidden, moves the focus to the nearest region, so that the keyboard keeps working. */
export function keepFocusInView(): void {
  // What last had the focus, then its ancestors: once it is removed, it can no longer say where it was.
  let trail: Element[] = [];
  addEventListener("focusin", (event) => {
    trail = event.composedPath().filter((each) => each instanceof Element);
  });
  new MutationObserver(() => {
    const [last] = trail;
    if (!last || ![last, document.body].some((each) => each === document.activeElement) || isShown(last))
      return;
    for (const ancestor of trail.filter(isShown)) {
      const region = [
        ancestor.closest<HTMLElement>(REGION),
        ...ancestor.querySelectorAll<HTMLElement>(REGION),
      ].find((each) => each && isShown(each));
      if (region) return region.focus({ preventScroll: true });
    }
  }).observe(document.body, { childList: true, subtree: true });
}

function isShown(element: Element): boolean {
  return element.checkVisibility();
}
