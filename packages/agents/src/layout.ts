// Where other agents keep things. Every start of a host imports this, so it imports nothing but Node's own modules.
export { claudeDenyRules } from "./layout/settings.ts";
