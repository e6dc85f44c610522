import type { ModelRequest } from "@metier/core";
import type { Adapter, Warn } from "../request/adapter.ts";
import { repairParameters } from "./repair.ts";
import { simplifyParameters } from "./simplify.ts";

type Tool = ModelRequest["tools"][number];

const REASON_LENGTH = 200;
const BY_NAME = /invalid (?:json )?schema for (?:function|tool) \W{0,2}([\w.-]*\w)/gi;
/** OpenAI's `tools[3].name`, Anthropic's `tools.3.custom`, Gemini's `tools[0].function_declarations[3]`. */
const BY_INDEX = /\btools[.[](\d+)\]?(?:\.function_declarations\[(\d+)\])?/g;
/** llama.cpp and vLLM do not say which tool they could not turn into a grammar. */
const UNNAMED =
  /json schema conversion failed|(?:parse|compile) .{0,20}grammar|(?:invalid|unsupported) .{0,30}schema/i;

/**
 * One bad schema makes a provider refuse the whole request. So every schema is repaired; a tool that is refused all
 * the same is sent simplified, and if that is refused too, left out with a warning.
 */
export function withAcceptedTools(adapter: Adapter, warn: Warn): Adapter {
  const simplified = new Set<string>();
  const dropped = new Set<string>();

  function offer({ name, description, parameters }: Tool): Tool {
    const repaired = repairParameters(parameters);
    return { name, description, parameters: simplified.has(name) ? simplifyParameters(repaired) : repaired };
  }

  /** False if the simplified schema is the same as the one that was sent. */
  function simplify(sent: Tool): boolean {
    simplified.add(sent.name);
    return JSON.stringify(simplifyParameters(sent.parameters)) !== JSON.stringify(sent.parameters);
  }

  return (request, signal) => {
    const tools = request.tools.filter(({ name }) => !dropped.has(name)).map(offer);
    const wasSimplified = new Set(simplified);
    const { events, adapt } = adapter({ ...request, tools }, signal);
    const cannotSimplify = (tool: Tool): boolean => wasSimplified.has(tool.name) || !simplify(tool);
    return {
      events,
      async adapt(failure) {
        const blamed = toolsNamedIn(failure.detail, tools);
        if (blamed.length === 0)
          return (
            (await adapt(failure)) ||
            (UNNAMED.test(failure.detail) && tools.filter(cannotSimplify).length < tools.length)
          );
        const reason = failure.detail
          .replace(/[\s\p{C}]+/gu, " ")
          .slice(0, REASON_LENGTH)
          .replace(/\.$/, "");
        for (const { name } of blamed.filter(cannotSimplify)) {
          if (!dropped.has(name))
            warn("tool-dropped", `refuses the tool ${name}, which is left out (${reason}).`);
          dropped.add(name);
        }
        return true;
      },
    };
  };
}

function toolsNamedIn(complaint: string, tools: Tool[]): Tool[] {
  const names = [...complaint.matchAll(BY_NAME)].map(([, name]) => name);
  // Gemini's tools are one list of declarations, or a list of one each, so one of the two numbers is 0.
  const places = [...complaint.matchAll(BY_INDEX)].map(
    ([, outer, inner = 0]) => Number(outer) + Number(inner),
  );
  const named = tools.filter(({ name }) => names.includes(name));
  return named.length > 0 ? named : tools.filter((_, index) => places.includes(index));
}
