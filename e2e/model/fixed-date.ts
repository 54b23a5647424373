// Loaded into `foyer` first. The system prompt names the day, and a small model's answer can turn on any token.
const day = new Date(2026, 2, 10);
for (const part of ["getFullYear", "getMonth", "getDate"] as const)
  Date.prototype[part] = Date.prototype[part].bind(day);
