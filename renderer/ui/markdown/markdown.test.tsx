import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./markdown.tsx";

const render = (text) => renderToStaticMarkup(<Markdown text={text} isStreaming={false} />);

test.each([
  ["&copy; a < b &amp; c", "© a &lt; b &amp; c"],
  ["`&copy; <b>`", "<code>&amp;copy; &lt;b&gt;</code>"],
  ["\\*not emphasis\\*", "*not emphasis*"],
  ["a <b>tag</b>", "a &lt;b&gt;tag&lt;/b&gt;"],
  ["<kbd>a < b</kbd>", "&lt;kbd&gt;a &lt; b&lt;/kbd&gt;"],
  ["3. three\n4. four", '<ol start="3"><li>three</li><li>four</li></ol>'],
  ["- שלום\n\n- עולם", '<ul dir="rtl">'],
  ["- [x] done", 'checked=""/>done</li>'],
  ["[ref]\n\n[ref]: http://127.0.0.1/a?b=1&amp;c=2", 'href="http://127.0.0.1/a?b=1&amp;c=2"'],
])("%j", (text, html) => {
  expect(render(text)).toContain(html);
});

test("neither an image nor a script address becomes live", () => {
  expect(render("![x](http://127.0.0.1/x.png) [y](java&#115;cript:alert(1))")).not.toMatch(/<img|href="java/);
});

const formulas = (text) => [...render(text).matchAll(/formula-source">(.*?)</gs)].map(([, source]) => source);

test.each(["$x$", "$a_1 * b_2 * c$", "$2x + 1$", "$5$", "\\(n^2\\)", "$$e^x$$", "$$\na\n- b\n$$", "\\[\na\n=\nb\n\\]"])(
  "%j is maths",
  (formula) => {
    expect(formulas(`Before.\n\n${formula}\n\nAfter.`)).toEqual([formula]);
  },
);

test.each([
  "It costs $5 and $10.",
  "From $5-$10, or $1,000.50/$2,000.",
  "US$5 or CA$ 7, and 5$ or 6$.",
  "It is $5, about 7 CA$.",
  "Price ($) and tax ($).",
  "**$5** to **$6**",
  "Set $HOME/$USER and $A:$B.",
  "Use `$x$` or \\$y\\$.",
  "Rated $$ or $$$.",
  "See \\[1\\].",
])("%j is not maths", (text) => {
  expect(formulas(text)).toEqual([]);
});

test("an amount and a formula can share a line", () => {
  expect(formulas("At $5 each, $n$ cost $5n$ dollars.")).toEqual(["$n$", "$5n$"]);
});

test("code keeps every character through its pieces", () => {
  const code = Array.from({ length: 40 }, (_, line) => (line % 5 ? `line ${line}` : "")).join("\n");
  const [, html] = /<code>(.*)<\/code>/s.exec(render(`\`\`\`\n${code}\n\`\`\``));
  expect(html.replace(/<.*?>/g, "")).toBe(code);
});
