import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from "electron";
import type { HostEvent, Numbered } from "../shared/events.ts";
import type { Bridge } from "../shared/ipc.ts";
import { EVENTS, REQUEST, STARTS_FOLDED } from "./ipc/channels.ts";

const bridge: Bridge = {
  invoke: (channel, request) => ipcRenderer.invoke(REQUEST, channel, request),
  startsFolded: process.argv.includes(STARTS_FOLDED),
  pathOf: (file) => webUtils.getPathForFile(file),
  onEvents(listener) {
    const forward = (_event: IpcRendererEvent, events: Numbered<HostEvent>[]): void => listener(events);
    ipcRenderer.on(EVENTS, forward);
    return () => {
      ipcRenderer.off(EVENTS, forward);
    };
  },
};

contextBridge.exposeInMainWorld("foyer", bridge);
