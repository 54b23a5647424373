import "../../../ui/content/content.css";
import type { ReactNode } from "react";
import type { ContentBlock } from "../../../../shared/content.ts";
import { plural } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import type { Question } from "../../../../shared/question.ts";
import { ContentBlockView } from "../../../ui/content/content-view.tsx";
import { Field } from "../../../ui/field.tsx";
import { HiddenCharacters } from "../../../ui/hidden-text.tsx";
import { ItemsInPortions, TextInPortions } from "../../../ui/portions.tsx";
import { ReplyButtons } from "./reply-buttons.tsx";
import { setEntry, useAnswering } from "./store.ts";

const CAPTIONS = { user: "As the user", assistant: "As the model" };

function Passage({ caption, blocks }: { caption: string; blocks: ContentBlock[] }): ReactNode {
  return (
    <div className="captioned">
      <p className="section-title">{caption}</p>
      <ItemsInPortions items={blocks} portion={25}>
        {(block, position) =>
          block.type === "text" ? (
            <p key={position} className="code-box" dir="auto">
              <TextInPortions text={revealHidden(block.text)} />
            </p>
          ) : (
            <ContentBlockView key={position} block={block} />
          )
        }
      </ItemsInPortions>
    </div>
  );
}

export function SamplingRequest({ question }: { question: Question & { kind: "sampling_request" } }): ReactNode {
  const { id, model, system, messages, maxTokens } = question;
  return (
    <>
      <div className="stack question-body">
        <p className="wrap">
          The server wants <strong>{model}</strong> to answer this in at most {plural(maxTokens, "token")}. None of your
          chats go with it.
        </p>
        {system && <Passage caption="System prompt" blocks={[{ type: "text", text: system }]} />}
        <ItemsInPortions items={messages} portion={25}>
          {({ role, content }, position) => <Passage key={position} caption={CAPTIONS[role]} blocks={content.blocks} />}
        </ItemsInPortions>
      </div>
      <ReplyButtons questionId={id} acceptLabel="Ask the model" />
    </>
  );
}

export function SamplingReply({ question }: { question: Question & { kind: "sampling_reply" } }): ReactNode {
  const edited = useAnswering(({ entries }) => entries[question.id]?.get("reply"));
  const text = typeof edited === "string" ? edited : question.text;
  return (
    <>
      <div className="stack question-body">
        <Field label="Reply" hint={`Written by ${question.model}. You can change it before it goes to the server.`}>
          {(control) => (
            <textarea
              {...control}
              className="input question-reply"
              dir="auto"
              value={text}
              onChange={(event) => setEntry(question.id, "reply", event.target.value)}
            />
          )}
        </Field>
        <HiddenCharacters text={text} />
      </div>
      <ReplyButtons questionId={question.id} acceptLabel="Send reply" answer={() => ({ text })} />
    </>
  );
}
