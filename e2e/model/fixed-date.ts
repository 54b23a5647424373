// Loaded into `foyer` first. The system prompt names the day, and a small model's answer can turn on any token.
const format = Date.prototype.toLocaleDateString;
const day = new Date(2026, 2, 10);
Date.prototype.toLocaleDateString = format.bind(day);
