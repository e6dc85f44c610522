import { expect, test } from "vitest";
import { maskAddress, parseEndpoint } from "./endpoint.ts";

test.each([
  ["localhost:8080", "http://localhost:8080/v1"],
  ["192.168.1.5:1234/v1/", "http://192.168.1.5:1234/v1"],
  ["http://box:8000/", "http://box:8000/v1"],
  ["example.com/api/v1", "https://example.com/api/v1"],
  ["https://example.com/api/v1/chat/completions", "https://example.com/api/v1"],
  ["ftp://example.com", undefined],
  ["my server", undefined],
])("the endpoint %s means %s", (typed, meant) => {
  expect(parseEndpoint(typed)?.href).toBe(meant);
});

test.each([
  ["https://me:p@ss@host/v1", "https://me:••••@host/v1"],
  ["https://token@host/v1", "https://••••@host/v1"],
  ["https://token:@host/v1", "https://••••@host/v1"],
  ["https://host/v1?api-version=1&api_key=abc", "https://host/v1?api-version=1&api_key=••••"],
  ["http://localhost:8080/v1/@cf", "http://localhost:8080/v1/@cf"],
  ["ollama:me@home", "ollama:me@home"],
])("%s is shown as %s", (address, shown) => {
  expect(maskAddress(address)).toBe(shown);
});
