import type { ReactNode } from "react";
import type { ProviderView } from "../../../src/routes/connection.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/form.tsx";
import { Failure } from "../ui/notice.tsx";

interface Props {
  provider: ProviderView;
  /** The address in the form is not the one that the provider's key was saved for. */
  moved: boolean;
  value: string;
  onChange(key: string): void;
}

/** Takes a new key. Of the one in use, the page knows only where it is kept. */
export function KeyField({ provider: { key, keyVariable }, moved, value, onChange }: Props): ReactNode {
  const forget = useAction(["settings"], (variable: string) =>
    api.settings["forget-key"].$post({ json: { variable } }),
  );
  const { placeholder, hint } = {
    environment: {
      placeholder: `From ${keyVariable}`,
      hint: "A key in the environment wins over any other.",
    },
    saved: {
      placeholder: moved ? "" : "Saved. Type another to replace it",
      hint: moved ? "The saved key does not follow to a new address." : "It is never sent back to this page.",
    },
    none: {
      placeholder: keyVariable ? "" : "Only if the server needs one",
      hint: "Kept on this machine, in a file that only you can read.",
    },
  }[key];
  return (
    <>
      <Field
        label="API key"
        type="password"
        readOnly={key === "environment"}
        placeholder={placeholder}
        hint={hint}
        value={value}
        onChange={onChange}
      >
        {key === "saved" && keyVariable && (
          <Button busy={forget.isPending} onClick={() => forget.mutate(keyVariable)}>
            Forget key
          </Button>
        )}
      </Field>
      <Failure error={forget.error} />
    </>
  );
}
