import type { ReactNode } from "react";
import type { ChatView } from "../../../src/chat-view.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { useChats } from "../server/reads.ts";
import { Path } from "../text/path.tsx";
import { Button } from "../ui/button.tsx";
import { Failure, Notice } from "../ui/notice.tsx";
import { Bar } from "../ui/pane.tsx";
import { Loaded } from "../ui/states.tsx";
import { ChangesButton } from "./changes.tsx";
import { Composer } from "./composer.tsx";
import { Messages } from "./messages.tsx";
import { useChat } from "./use-chat.ts";

export function Conversation({ id }: { id: string }): ReactNode {
  const summary = useChats().data?.chats.find((chat) => chat.id === id);
  const chat = useChat(id);
  return (
    <>
      <Bar title={summary?.title || "Chat"} back="/chat">
        {chat.data?.tokens && <Tokens {...chat.data.tokens} />}
        {chat.data && !summary?.elsewhere && <ChangesButton id={id} view={chat.data} />}
      </Bar>
      <Loaded query={chat}>{(view) => <Messages id={id} view={view} />}</Loaded>
      {/* The field is there while the chat loads, so that no key meant for it becomes a shortcut. */}
      {summary?.elsewhere ? (
        <OtherProjectNotice folder={summary.elsewhere} />
      ) : (
        !chat.isLoadingError && <Composer id={id} view={chat.data} focused />
      )}
    </>
  );
}

function Tokens({ input, cached, output }: Required<ChatView>["tokens"]): ReactNode {
  const { format } = new Intl.NumberFormat("en", { notation: "compact" });
  return (
    <span className="small muted" title="Tokens since this chat was opened">
      {format(input)} in{cached > 0 && ` (${format(cached)} cached)`}, {format(output)} out
    </span>
  );
}

function OtherProjectNotice({ folder }: { folder: string }): ReactNode {
  const move = useAction(["sessions"], () => api.settings.workspace.$post({ json: { folder } }));
  return (
    <div className="stack padded">
      <Failure error={move.error} />
      <Notice
        action={
          <Button busy={move.isPending} onClick={() => move.mutate()}>
            Move there
          </Button>
        }
      >
        This chat belongs to <Path path={folder} />, and can go on only there.
      </Notice>
    </div>
  );
}
