const { ipcRenderer } = require("electron");

window.addEventListener("DOMContentLoaded", () => {
  const log = document.querySelector("[role=log]");
  const composer = document.querySelector("textarea");
  ipcRenderer.on("text", (_event, text) => {
    log.append(text);
    log.scrollTop = log.scrollHeight;
  });
  composer.addEventListener("keydown", ({ key }) => key === "Enter" && ipcRenderer.invoke("send", composer.value));
  composer.focus();
  performance.mark("composer-ready");
});
