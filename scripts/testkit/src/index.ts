export { type Endpoint, type EndpointReply, startEndpoint } from "./endpoint.ts";
export { png } from "./picture.ts";
export { hasProgram } from "./programs.ts";
export { selfSignedCertificate, startProxy } from "./proxy.ts";
export { skillsRepository } from "./repository.ts";
export { git, scratchFolder, skillText, writeFiles } from "./scratch.ts";
export { treeAt } from "./tree.ts";
export { createUser, METIER_BIN, type User } from "./user.ts";
