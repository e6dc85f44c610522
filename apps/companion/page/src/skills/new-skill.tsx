import { type ReactNode, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { type OwnScope, ScopeChoice } from "../install/scope.tsx";
import { skillUrl } from "../navigation/skill-url.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/form.tsx";

export function NewSkillDialog({ onClose }: { onClose(): void }): ReactNode {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [scope, setScope] = useState<OwnScope>("project");
  const create = useAction(
    ["skills"],
    () => api.skills.$post({ json: { name, description, scope } }),
    ({ id }) => {
      onClose();
      navigate(skillUrl(id, { edit: "SKILL.md" }));
    },
  );
  return (
    <Dialog
      title="New skill"
      error={create.error}
      actions={
        <Button type="submit" kind="primary" busy={create.isPending}>
          Create
        </Button>
      }
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field required label="Name" placeholder="release-notes" value={name} onChange={setName} />
      <Field
        required
        spellCheck
        label="Description"
        placeholder="Writes release notes. Use when a version is about to ship."
        hint="What it does, and when to use it. The model chooses a skill by these words alone."
        value={description}
        onChange={setDescription}
      />
      <ScopeChoice value={scope} onChange={setScope} />
    </Dialog>
  );
}
