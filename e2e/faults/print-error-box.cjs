// Loaded before the app. The system's error box would wait for a click, and no driver can read it.
require("electron").dialog.showErrorBox = (title, text) => console.log(`${title}: ${text}`);
