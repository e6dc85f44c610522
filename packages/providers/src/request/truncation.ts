import { estimateTokens, imagesIn, type ModelRequest, type Usage } from "@metier/core";

// No server has a window smaller than this, so a smaller prompt was not cut.
const SMALLEST_WINDOW = 2000;

/** A warning, to follow the model's name, when a server counted far fewer tokens than it was sent. Ollama cuts a prompt silently. */
export function truncationWarning(request: ModelRequest, usage?: Usage): string | undefined {
  const read = usage?.inputTokens;
  const sent = estimateTokens(request);
  if (!read || sent < SMALLEST_WINDOW) return undefined;
  // Servers count an image very differently, and one without sight not at all.
  if (request.messages.some((message) => imagesIn(message).length > 0)) return undefined;
  // The estimate is rough. A count that stops right at a usual window's size needs less of a gap.
  const atWindow = Math.abs(read - 2 ** Math.round(Math.log2(read))) <= 4;
  // llama.cpp leaves the tools out for a model that cannot call them, which is no truncation.
  const least = atWindow ? sent * 0.85 : estimateTokens({ ...request, tools: [] }) * 0.55;
  if (read >= least) return undefined;
  return (
    `read ${read} tokens of a prompt of about ${sent}, so the server has probably truncated it. ` +
    "Raise the server's context length (OLLAMA_CONTEXT_LENGTH for Ollama) and set METIER_CONTEXT_WINDOW to match."
  );
}
