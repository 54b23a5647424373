import type { AppBridge } from "@modelcontextprotocol/ext-apps/app-bridge";
import { type Call, serverOf } from "../../../shared/call.ts";
import { type Destination, destinationOf } from "../../../shared/destination.ts";
import { formatCount } from "../../../shared/format.ts";
import { request } from "../../bridge/request.ts";
import { addToDraft, setAppContext } from "../../state/drafts.ts";
import type { ToolResult } from "./tool-result.ts";

const MAX_TEXT = 50_000;
const MAX_ADDRESS = 8_000;

export type ConsentRequest = { kind: "link"; destination: Destination } | { kind: "message"; text: string };

export interface Person {
  /** Whether they have just clicked or typed in the view. */
  isActing(): boolean;
  agreesTo(asked: ConsentRequest, signal: AbortSignal): Promise<boolean>;
}

function textOf(blocks: ToolResult["content"], structured?: object): string {
  const texts = blocks.flatMap((block) => (block.type === "text" ? [block.text] : []));
  if (texts.length === 0 && blocks.length > 0 && !structured) throw new Error("Foyer takes only text from a view.");
  const text = [...texts, ...(structured ? [JSON.stringify(structured)] : [])].join("\n\n").trim();
  if (text.length > MAX_TEXT) throw new Error(`The text is longer than ${formatCount(MAX_TEXT)} characters.`);
  return text;
}

/** What a view asks that would leave its frame. Nothing is opened or sent without the person. */
export function answerChatRequests(bridge: AppBridge, { id, chatId, target, tool }: Call, person: Person): void {
  bridge.onopenlink = async ({ url }, { mcpReq }) => {
    const destination = destinationOf(url);
    if (!destination || destination.url.length > MAX_ADDRESS) return { isError: true };
    if (!(await person.agreesTo({ kind: "link", destination }, mcpReq.signal))) return { isError: true };
    await request("app.openLink", { url: destination.url });
    return {};
  };
  if (chatId === null) return;

  bridge.onmessage = async ({ content }, { mcpReq }) => {
    const text = textOf(content);
    // Unasked, the text could slip into a draft just as the person presses Enter.
    const isWanted =
      text !== "" && (person.isActing() || (await person.agreesTo({ kind: "message", text }, mcpReq.signal)));
    if (!isWanted) return { isError: true };
    addToDraft(chatId, text);
    return {};
  };
  bridge.onupdatemodelcontext = async ({ content = [], structuredContent }) => {
    setAppContext(chatId, {
      callId: id,
      label: `${serverOf({ target })} ${tool}`,
      text: textOf(content, structuredContent),
    });
    return {};
  };
}
