// Pictures are drawn one at a time in a frame out of sight, so that the libraries load once and a loop can be ended.
import { LRUCache } from "lru-cache";
import { formatCount } from "../../../shared/format.ts";
import { PICTURE_LIMITS } from "../../../shared/pictures.ts";
import { request } from "../../bridge/request.ts";
import { readChart } from "./chart-spec.ts";
import { COLOUR_TOKENS, type Drawing, type DrawReply, type DrawRequest, type Theme } from "./drawing.ts";
import { PictureFrame } from "./picture-frame.ts";

const IDLE_MS = 15_000;
/** Most drawings that are no longer wanted end sooner than a new frame would start. */
const GRACE_MS = 1_000;
const KEPT_CHARACTERS = 8_000_000;
const LONGEST_TEXT = 1_000;

export interface PictureRequest extends Pick<DrawRequest, "kind" | "source" | "room"> {
  chatId: string | null;
  isDark: boolean;
}

export interface Drawn {
  drawing: Drawing;
  theme: Theme;
}

const kept = new LRUCache<string, Drawn>({
  maxSize: KEPT_CHARACTERS,
  sizeCalculation: ({ drawing }, key) => drawing.svg.length + key.length,
});
let drawer: { frame: PictureFrame; chatId: string | null; onReply?(reply: DrawReply): void } | undefined;
let idleTimer: number | undefined;
let queue: Promise<unknown> = Promise.resolve();

function themeOf(isDark: boolean): Theme {
  const style = getComputedStyle(document.documentElement);
  const colour = (token: string): string | undefined => {
    const both = style.getPropertyValue(`--${token}`).match(/#[\da-f]+/gi) ?? [];
    return isDark ? both.at(-1) : both[0];
  };
  const colours = Object.fromEntries(COLOUR_TOKENS.map((token) => [token, colour(token)])) as Theme["colours"];
  return { isDark, colours, font: style.getPropertyValue("--font").replace(/\s+/g, " ").trim() };
}

function endDrawer(): void {
  drawer?.frame.remove();
  drawer = undefined;
}

/** A frame never sees the results of two chats. */
function drawerFor(chatId: string | null): NonNullable<typeof drawer> {
  if (drawer?.chatId === chatId) return drawer;
  endDrawer();
  const frame = new PictureFrame("draw", document.body);
  frame.element.className = "picture-drawer";
  frame.listen((reply: DrawReply) => drawer?.onReply?.(reply));
  drawer = { frame, chatId };
  return drawer;
}

async function inFrame(chatId: string | null, message: DrawRequest, signal: AbortSignal): Promise<Drawing> {
  const { promise, resolve, reject } = Promise.withResolvers<DrawReply>();
  const current = drawerFor(chatId);
  current.onReply = resolve;
  const tooSlow = new Error(
    `It was stopped after ${PICTURE_LIMITS.seconds} seconds. It may loop, or have too much to draw.`,
  );
  const deadline = setTimeout(reject, PICTURE_LIMITS.seconds * 1_000, tooSlow);
  signal.addEventListener("abort", () => setTimeout(reject, GRACE_MS, signal.reason));
  void current.frame.send(message);
  try {
    const reply = await promise.catch((error) => {
      endDrawer();
      throw error;
    });
    if ("error" in reply) throw new Error(reply.error.slice(0, LONGEST_TEXT));
    return { ...reply.drawing, name: reply.drawing.name.slice(0, LONGEST_TEXT) };
  } finally {
    clearTimeout(deadline);
    clearTimeout(idleTimer);
    idleTimer = window.setTimeout(() => drawer?.onReply === resolve && endDrawer(), IDLE_MS);
  }
}

async function drawNow(
  { chatId, isDark, ...picture }: PictureRequest,
  ids: string[],
  signal: AbortSignal,
): Promise<Drawn> {
  const results: DrawRequest["results"] = [];
  for (const id of ids) {
    if (!chatId) throw new Error("Only a chart in a chat can draw a result.");
    results.push([id, await request("content.forChart", { chatId, id })]);
  }
  signal.throwIfAborted();
  const theme = themeOf(isDark);
  return { drawing: await inFrame(chatId, { ...picture, theme, results }, signal), theme };
}

export async function draw(picture: PictureRequest, signal: AbortSignal): Promise<Drawn> {
  const { kind, source, room, chatId, isDark } = picture;
  if (source.length > PICTURE_LIMITS.sourceCharacters)
    throw new Error(
      `Its source is longer than the limit of ${formatCount(PICTURE_LIMITS.sourceCharacters)} characters.`,
    );
  const key = JSON.stringify([chatId, kind, isDark, room, source]);
  const known = kept.get(key);
  if (known) return known;
  const ids = kind === "vega-lite" ? readChart(source).ids : [];
  const turn = queue.then(async () => {
    signal.throwIfAborted();
    const drawn = kept.get(key) ?? (await drawNow(picture, ids, signal));
    kept.set(key, drawn);
    return drawn;
  });
  queue = turn.catch(() => {});
  return turn;
}
