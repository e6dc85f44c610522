import { estimateTokens, type Model } from "@metier/core";

/** The same model, which reports the tokens of each request. A server that gives no count is estimated. */
export function metered(model: Model, onTokens: (tokens: number) => void): Model {
  return {
    id: model.id,
    get contextWindow() {
      return model.contextWindow;
    },
    lookUp: model.lookUp?.bind(model),
    async *stream(request, signal) {
      for await (const event of model.stream(request, signal)) {
        if (event.type === "reply")
          onTokens(
            event.usage
              ? event.usage.inputTokens + event.usage.outputTokens
              : estimateTokens({ ...request, messages: [...request.messages, event.message] }),
          );
        yield event;
      }
    },
  };
}
