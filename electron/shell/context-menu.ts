import {
  type BrowserWindow,
  type ContextMenuParams,
  clipboard,
  dialog,
  type MenuItemConstructorOptions as Item,
  Menu,
  type WebContents,
} from "electron";
import { destinationOf } from "../../shared/destination.ts";
import { messageOf } from "../../shared/errors.ts";
import { openLink } from "./links.ts";
import { separated } from "./menu-template.ts";
import { spellingStatus } from "./spelling.ts";

const LONGEST_ADDRESS = 70;

/** A menu takes a lone ampersand for the mark of an access key. */
function literal(text: string): string {
  return text.replaceAll("&", "&&");
}

function linkItems({ linkURL }: ContextMenuParams): Item[] {
  const destination = destinationOf(linkURL);
  if (!destination) return [];
  const { url, place } = destination;
  const open = (): Promise<void> =>
    openLink(url).catch((error) => dialog.showErrorBox("The link could not be opened", messageOf(error)));
  return [
    { label: literal(url.length > LONGEST_ADDRESS ? `${url.slice(0, LONGEST_ADDRESS)}…` : url), enabled: false },
    { label: `Open link to ${literal(place)}`, click: open },
    { label: "Copy link address", click: () => clipboard.writeText(url) },
  ];
}

function imageItems({ hasImageContents, srcURL, x, y }: ContextMenuParams, page: WebContents): Item[] {
  if (!hasImageContents) return [];
  const copy = { label: "Copy image", click: () => page.copyImageAt(x, y) };
  // Saving any other would fetch it again.
  const isLocal = /^(data|blob):/.test(srcURL);
  return isLocal ? [copy, { label: "Save image as…", click: () => page.downloadURL(srcURL) }] : [copy];
}

function correctionItems({ misspelledWord, dictionarySuggestions }: ContextMenuParams, page: WebContents): Item[] {
  if (!misspelledWord) return [];
  return [
    ...dictionarySuggestions.map((word) => ({ label: literal(word), click: () => page.replaceMisspelling(word) })),
    { label: "Add to dictionary", click: () => page.session.addWordToSpellCheckerDictionary(misspelledWord) },
  ];
}

function textItems({ isEditable, selectionText, editFlags }: ContextMenuParams): Item[] {
  if (!isEditable) return selectionText ? [{ role: "copy" }] : [];
  return [
    { role: "cut", enabled: editFlags.canCut },
    { role: "copy", enabled: editFlags.canCopy },
    { role: "paste", enabled: editFlags.canPaste },
    { role: "selectAll", enabled: editFlags.canSelectAll },
  ];
}

function spellingItems({ formControlType }: ContextMenuParams, choose: (id: string) => void): Item[] {
  if (formControlType !== "text-area") return [];
  const status = spellingStatus();
  const click = (): void => choose("spelling.toggle");
  const toggle: Item = { label: "Check spelling", type: "checkbox", checked: status !== "off", click };
  const failure = { label: "The dictionary could not be downloaded", enabled: false };
  return status === "no_dictionary" ? [toggle, failure] : [toggle];
}

export function offerContextMenus(window: BrowserWindow, choose: (id: string) => void): void {
  const page = window.webContents;
  page.on("context-menu", (_event, target) => {
    const items = separated(
      correctionItems(target, page),
      linkItems(target),
      imageItems(target, page),
      textItems(target),
      spellingItems(target, choose),
    );
    const { frame, menuSourceType: sourceType, x, y } = target;
    // From the keyboard it opens at the focus, and otherwise at the pointer.
    const place = sourceType === "keyboard" && { x, y };
    if (items.length > 0)
      Menu.buildFromTemplate(items).popup({ window, frame: frame ?? undefined, sourceType, ...place });
  });
}
