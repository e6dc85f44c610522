import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import type { Topic } from "../../../src/feed.ts";
import { answerTo, type Reply } from "./client.ts";

/**
 * A request that changes something. It is pending until the page has read these topics again, and meanwhile `mutate`
 * ignores the same input, as from a key that is pressed twice.
 */
export function useAction<Body, Input = void>(
  topics: Topic[],
  request: (input: Input) => Reply<Body>,
  onSuccess?: (answer: Body) => void,
): UseMutationResult<Body, Error, Input> {
  const underWay = useRef<string>(undefined);
  const action = useMutation({
    meta: { topics },
    mutationFn: (input: Input) => answerTo(request(input)),
    onSuccess,
    onSettled: () => {
      underWay.current = undefined;
    },
  });
  const mutate: typeof action.mutate = (...args) => {
    const input = JSON.stringify([args[0]]);
    if (underWay.current === input) return;
    underWay.current = input;
    action.mutate(...args);
  };
  return { ...action, mutate };
}
