import { type KeyboardEvent, useState } from "react";

const PAGE = 10;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE };

export interface Cursor {
  index: number;
  moveTo(index: number): void;
  /** Whether the key was one that moves it. */
  steer(event: KeyboardEvent): boolean;
}

/** The selected row of a list that is navigated with the arrow keys from a text field. */
export function useCursor(length: number, onSteer?: (index: number) => void): Cursor {
  const [wanted, moveTo] = useState(0);
  const within = (place: number): number => Math.max(0, Math.min(length - 1, place));
  const index = within(wanted);
  const steer = (event: KeyboardEvent): boolean => {
    const step = STEPS[event.key];
    if (!step) return false;
    event.preventDefault();
    moveTo(within(index + step));
    onSteer?.(within(index + step));
    return true;
  };
  return { index, moveTo, steer };
}
