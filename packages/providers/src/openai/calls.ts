import type { ToolCall } from "@metier/core";
import { type Fields, fieldsOf, isFields, numberOf, parseJson, textOf } from "../json.ts";

/** A tool call, or a streamed piece of one. */
export interface CallPiece extends ToolCall {
  index: number | undefined;
  extraContent: unknown;
}

/** Adds a streamed piece to the call that it continues, or starts a call. Neither its index nor its id can be trusted alone. */
export function addCallPiece(calls: CallPiece[], fields: Fields): void {
  const piece = readPiece(fields);
  const atIndex = calls.filter(({ index }) => piece.index === undefined || index === piece.index);
  const call =
    atIndex.findLast(({ id }) => piece.id && id === piece.id) ??
    atIndex.at(-1) ??
    (piece.name || piece.id ? undefined : calls.at(-1));
  if (call && isRepeat(call, piece)) return;
  if (!call || startsNewCall(call, piece)) calls.push(piece);
  else {
    call.id ||= piece.id;
    call.name ||= piece.name;
    call.arguments += piece.arguments;
    call.extraContent ??= piece.extraContent;
  }
}

function readPiece({ id, index, function: called, extra_content }: Fields): CallPiece {
  const { name, arguments: input } = fieldsOf(called);
  return {
    id: textOf(id),
    index: numberOf(index),
    name: textOf(name),
    arguments: typeof input === "object" && input !== null ? JSON.stringify(input) : textOf(input),
    extraContent: extra_content ?? undefined,
  };
}

/** Some servers send a call once more, whole, as the stream ends. */
function isRepeat(call: CallPiece, piece: CallPiece): boolean {
  return (
    piece.id !== "" &&
    piece.id === call.id &&
    piece.arguments === call.arguments &&
    hasCompleteArguments(call)
  );
}

function startsNewCall(call: CallPiece, piece: CallPiece): boolean {
  if (!piece.name || !call.name) return false;
  if (piece.name !== call.name) return true;
  if (piece.id && call.id)
    return piece.id !== call.id || (piece.arguments.trim() !== "" && hasCompleteArguments(call));
  return hasCompleteArguments(call);
}

function hasCompleteArguments(call: CallPiece): boolean {
  return call.arguments.trimEnd().endsWith("}") && isFields(parseJson(call.arguments));
}

/** The calls of a reply, each with an id of its own. */
export function finishCalls(calls: readonly CallPiece[]): CallPiece[] {
  return calls
    .filter((call) => call.name || call.arguments)
    .map((call, position, all) => {
      const usable = call.id && all.findIndex(({ id }) => id === call.id) === position;
      return { ...call, id: usable ? call.id : newId(), name: call.name || "unnamed" };
    });
}

/** Nine letters and digits, the only form that Mistral's templates accept. */
function newId(): string {
  return Array.from({ length: 9 }, () => Math.floor(Math.random() * 36).toString(36)).join("");
}
