// The benchmark's twelve skills, written by a model. Each holds one fact, which is a new random number in every project.
import { createHash, randomInt } from "node:crypto";

/** By id: the description, and the sentence that the fact completes. */
const SKILLS = {
  "warehouse-access": [
    "How to get into the Larkspur warehouse. Use when asked about its doors or opening hours.",
    "The door code of the Larkspur warehouse is",
  ],
  "expense-claims": [
    "Rules for claiming business expenses. Use when asked about receipts or reimbursement.",
    "Expenses are paid back when they are claimed on form number",
  ],
  "guest-wifi": [
    "The office's wireless network for visitors. Use when someone needs to connect to it.",
    "The passcode of the guest wifi is",
  ],
  "staging-database": [
    "Connecting to the staging Postgres database. Use when asked for its host or port.",
    "The staging database listens on port",
  ],
  "sick-leave": [
    "What to do when you are ill and cannot work. Use for questions about sickness absence.",
    "To report sick, call extension",
  ],
  "printer-setup": [
    "Using the printer on the second floor. Use for printing, scanning and toner.",
    "The printer is unlocked with the PIN",
  ],
  "incident-paging": [
    "Reaching the on-call engineer during a production incident. Use when a service is down.",
    "The on-call engineer's pager number is",
  ],
  "customer-refunds": [
    "Refunding a customer's order. Use when a purchase is returned or cancelled.",
    "A refund is entered with the approval code",
  ],
  "staff-parking": [
    "Where employees park their cars. Use when asked about the garage or permits.",
    "The barrier of the staff garage opens with the code",
  ],
  "travel-booking": [
    "Booking flights and hotels for work trips through the company's agency.",
    "Our account number at the travel agency is",
  ],
  "laptop-repair": [
    "Getting a broken laptop repaired or replaced. Use for hardware faults.",
    "Repairs are ordered under support contract",
  ],
  "team-catering": [
    "Ordering lunch and snacks for team meetings from the caterer.",
    "Our customer number at the caterer is",
  ],
};

const skillFile = (id, description, body) => `---\nname: ${id}\ndescription: ${description}\n---\n${body}\n`;

/** The files of these skills, and each one's fact by id. */
export function factSkills(ids = Object.keys(SKILLS)) {
  const facts = {};
  const files = {};
  for (const id of ids) {
    const [description, sentence] = SKILLS[id];
    facts[id] = String(randomInt(10_000, 65_536));
    files[`${id}/SKILL.md`] = skillFile(id, description, `${sentence} ${facts[id]}.`);
  }
  return { files, facts };
}

/** A skill whose answer takes a reference and a script. `stamp` is that answer for Oslo. */
export function stampSkill() {
  const lot = `LOT-${randomInt(1000, 10_000)}`;
  const steps = `1. Read references/lots.md to find the shipment's lot.
2. Run \`node \${CLAUDE_SKILL_DIR}/scripts/stamp.mjs <lot>\`.
3. Answer with the stamp that it prints.`;
  const description = "Works out a shipment's customs stamp. Use when asked for one.";
  return {
    stamp: createHash("sha256").update(lot).digest("hex").slice(0, 8),
    files: {
      "customs-stamp/SKILL.md": skillFile("customs-stamp", description, steps),
      "customs-stamp/references/lots.md": `- Lisbon: LOT-0417\n- Oslo: ${lot}\n`,
      "customs-stamp/scripts/stamp.mjs": `import { createHash } from "node:crypto";
console.log(createHash("sha256").update(process.argv[2]).digest("hex").slice(0, 8));
`,
    },
  };
}
