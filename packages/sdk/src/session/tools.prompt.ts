export const TASK_TOOL =
  "Hand a self-contained job to a sub-agent and get its report. It has your tools and skills, but sees only the prompt. Calls in one reply run at once.";

export const SUBAGENT_NOTE =
  "You are a sub-agent: another agent gave you the job below. Do it yourself, as you can neither hand it on nor ask the user. Only your last message goes back, so make it a whole report.";

export const ASK_TOOL = "Ask the user a question and wait for the answer, when the choice is theirs to make.";

export const NOBODY_PRESENT =
  "Nobody is present to answer. Go on with the safest assumption and say what you assumed, or stop and give the question as your reply.";

export const CANNOT_ASK =
  "The user cannot be asked here. Give the question as your reply, and they will answer it.";

export const NOT_ANSWERED = "The user chose not to answer.";
