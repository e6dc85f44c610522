export { listModels } from "./listing.ts";
export { anthropicModel, createModel, openaiModel } from "./models.ts";
export { APIS, type Api, EFFORTS, type Effort, type ModelOptions, type WindowCache } from "./options.ts";
export { isSmallLocalModel } from "./size.ts";
