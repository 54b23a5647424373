// The least that a chat window can be: a text box, and a stream that is appended as plain text once a frame.
import { join } from "node:path";
import { app, BrowserWindow, ipcMain, Menu } from "electron";

const FRAME_MS = 16;

app.setPath("userData", process.env.BARE_PROFILE ?? "");
Menu.setApplicationMenu(null);

ipcMain.handle("send", async ({ sender }, text) => {
  const { body } = await fetch(`${process.env.BARE_MODEL}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ text }),
  });
  let [unparsed, unsent] = ["", ""];
  const flush = () => {
    if (unsent) sender.send("text", unsent);
    unsent = "";
  };
  const timer = setInterval(flush, FRAME_MS);
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const events = (unparsed + chunk).split("\n\n");
    unparsed = events.pop() ?? "";
    for (const event of events.filter((it) => it.startsWith("data: {")))
      unsent += JSON.parse(event.slice("data: ".length)).choices[0].delta.content ?? "";
  }
  clearInterval(timer);
  flush();
});

void app.whenReady().then(() => {
  const webPreferences = { preload: join(import.meta.dirname, "preload.cjs"), spellcheck: false };
  return new BrowserWindow({ width: 1120, height: 780, webPreferences }).loadFile(
    join(import.meta.dirname, "index.html"),
  );
});
