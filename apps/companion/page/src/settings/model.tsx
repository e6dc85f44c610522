import { PlugZap } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { ProviderView } from "../../../src/routes/connection.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { count } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { Field, Form, Segments } from "../ui/form.tsx";
import { Failure, Notice } from "../ui/notice.tsx";
import { toast } from "../ui/toasts.tsx";
import { Group, overrideOf, type Settings } from "./group.tsx";
import { KeyField } from "./key.tsx";

const CUSTOM: ProviderView = { name: "custom", baseUrl: "", fixedAddress: false, key: "none" };
const SUGGEST_ROUTER =
  "A model this small seldom picks a skill by itself. In Settings, set Choosing skills to Before each turn.";
const TITLES = new Map([
  ["openai", "OpenAI"],
  ["anthropic", "Anthropic"],
  ["ollama", "Ollama"],
  ["custom", "Custom"],
]);

export function ModelGroup({ settings }: { settings: Settings }): ReactNode {
  const { model = "", providers: known } = settings;
  const providers = known.some(({ name }) => name === CUSTOM.name) ? known : [...known, CUSTOM];
  // A model's own name may have a colon too, and a bare name is OpenAI's.
  const inUse = known.find(({ name }) => model.startsWith(`${name}:`))?.name;
  const likeliest = model ? undefined : known.find(({ key }) => key !== "none")?.name;
  const [name, setName] = useState(inUse ?? likeliest ?? "openai");
  const savedModel = name === (inUse ?? "openai") ? model.slice(inUse ? inUse.length + 1 : 0) : "";
  const override = overrideOf(settings, "model");
  return (
    <Group
      title="Model"
      about="For chats and for verifying skills. The command line follows this choice too."
    >
      <div className="stack">
        {override && <Notice>{override}</Notice>}
        <Segments
          label="Provider"
          value={name}
          options={providers.map(({ name }) => [name, TITLES.get(name) ?? name])}
          onChange={setName}
        />
        <ConnectionForm
          key={name}
          provider={providers.find((each) => each.name === name) ?? CUSTOM}
          savedModel={savedModel}
          isFirst={!model}
        />
      </div>
    </Group>
  );
}

interface Props {
  provider: ProviderView;
  savedModel: string;
  isFirst: boolean;
}

function ConnectionForm({ provider, savedModel, isFirst }: Props): ReactNode {
  const modelsId = useId();
  const [typedUrl, setUrl] = useState<string>();
  const [key, setKey] = useState("");
  const [model, setModel] = useState(savedModel);
  const connection = { provider: provider.name, baseUrl: typedUrl ?? provider.baseUrl, key };
  const test = useAction(
    [],
    () => api.settings.test.$post({ json: connection }),
    ({ models: [only, ...others] }) => only && others.length === 0 && setModel((typed) => typed || only),
  );
  const save = useAction(
    ["settings"],
    () => api.settings.model.$post({ json: { ...connection, model } }),
    ({ suggestsRouter, overriddenBy }) => {
      setKey("");
      setUrl(undefined);
      if (overriddenBy) toast(`Saved, but it does not apply here: the ${overriddenBy} sets another model.`);
      else if (isFirst) navigate("/chat/new");
      else toast("Saved. Each chat uses it from its next message.");
      if (suggestsRouter && !overriddenBy) toast(SUGGEST_ROUTER, isFirst ? { path: "/settings" } : undefined);
    },
  );
  const forgetOutcomes = (): void => {
    test.reset();
    save.reset();
  };
  const models = test.data?.models;
  return (
    <Form onSubmit={() => save.mutate()}>
      <Field
        label="Address"
        required
        readOnly={provider.fixedAddress}
        placeholder="http://localhost:8080/v1"
        hint={provider.name === CUSTOM.name && "Any server that speaks OpenAI's Chat Completions."}
        value={connection.baseUrl}
        onChange={(url) => {
          setUrl(url);
          forgetOutcomes();
        }}
      />
      <KeyField
        provider={provider}
        moved={connection.baseUrl !== provider.baseUrl}
        value={key}
        onChange={(typed) => {
          setKey(typed);
          forgetOutcomes();
        }}
      />
      <Field
        label="Model"
        required
        list={modelsId}
        placeholder={models ? "Choose one, or type its name" : "Test the connection to list them"}
        value={model}
        onChange={setModel}
      />
      <datalist id={modelsId}>
        {models?.map((id) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      {models && <Connected models={models} model={model.trim()} />}
      <Failure error={save.error ?? test.error} />
      <div className="row wrap">
        <Button
          icon={PlugZap}
          busy={test.isPending}
          onClick={() => {
            save.reset();
            test.mutate();
          }}
        >
          Test connection
        </Button>
        <span className="grow" />
        <Button type="submit" kind="primary" busy={save.isPending}>
          {isFirst ? "Save and start" : "Save"}
        </Button>
      </div>
    </Form>
  );
}

function Connected({ models, model }: { models: string[]; model: string }): ReactNode {
  const listed = !model || models.includes(model);
  return (
    <Notice tone={listed && models.length > 0 ? "good" : "warn"} role="status">
      Connected. It offers {count(models.length, "model")}
      {listed ? "." : `, and none is named ${model}.`}
    </Notice>
  );
}
