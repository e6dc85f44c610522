import type { AgentChoice } from "@metier/sdk";
import { Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";
import type { Improving } from "../../../../src/trials/improvements.ts";
import { useAction } from "../../server/action.ts";
import { api } from "../../server/client.ts";
import { Button } from "../../ui/button.tsx";
import { Check, Field, Form, Segments } from "../../ui/form.tsx";
import { Failure } from "../../ui/notice.tsx";
import { Choice, useFirstChoice } from "../setup/choice.tsx";
import { MoreOptions, NumberField } from "../setup/options.tsx";

const AIMS = {
  score: "An editor model sees where the skill fails, and tries small edits to its text.",
  triggers:
    "An editor model rewrites the description, so that the skill is loaded when it should be, and only then.",
  shorter: "An editor model looks for the smallest text that does no worse.",
};

/** Starts an attempt, or goes on from the last one with its options. */
export function Start({ id, last }: { id: string; last?: Improving }): ReactNode {
  const [params] = useSearchParams();
  const advised = (["triggers", "shorter"] as const).find((each) => each === params.get("aim"));
  const [options, setOptions] = useState<Improving["options"]>({
    ...last?.options,
    ...(advised && { aim: advised }),
  });
  const set = (change: Improving["options"]): void => setOptions({ ...options, ...change });
  const first = useFirstChoice();
  const { aim = "score", agent = first?.agent, model } = options;
  const choose = (choice: AgentChoice): void => set({ model: undefined, ...choice });
  const start = useAction(["verifications"], () =>
    api.trials.improve.$post({ json: { ...options, id, agent } }),
  );
  const isCutShort = last?.result ? last.result.unfinished : Boolean(last?.setup);
  return (
    <Form className="card padded stack" onSubmit={() => start.mutate()}>
      <h3>{last?.result && !isCutShort ? "Try again" : "Turn its failures into edits"}</h3>
      <Segments
        label="Aim"
        value={aim}
        options={[
          ["score", "Higher score"],
          ["triggers", "Better triggers"],
          ["shorter", "Shorter"],
        ]}
        onChange={(picked) => set({ aim: picked })}
      />
      <p className="muted">
        {AIMS[aim]} At least half of the cases are held out, and you are offered only what holds up on those.
        It spends tokens, and changes nothing until you agree.
      </p>
      <Choice choice={{ agent, model }} onChange={choose} />
      <MoreOptions options={options} onChange={set}>
        <Field
          label="Editor model"
          placeholder="The same"
          value={options.editorModel ?? ""}
          onChange={(name) => set({ editorModel: name.trim() || undefined })}
        />
        <NumberField
          label="Most rounds"
          placeholder="6"
          max={50}
          value={options.rounds}
          onChange={(rounds) => set({ rounds })}
        />
      </MoreOptions>
      <Failure error={start.error} />
      <div className="row wrap">
        <Button
          type="submit"
          kind={last?.preview && !last.landed ? "plain" : "primary"}
          icon={Sparkles}
          busy={start.isPending}
        >
          {isCutShort && !options.force ? "Go on improving" : "Improve"}
        </Button>
        {last && !last.landed && (
          <Check checked={options.force ?? false} onChange={(force) => set({ force })}>
            Start over
          </Check>
        )}
      </div>
    </Form>
  );
}
