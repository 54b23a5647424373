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
  ["- [x] done", 'checked=""/>done</li>'],
  ["[ref]\n\n[ref]: http://127.0.0.1/a?b=1&amp;c=2", 'href="http://127.0.0.1/a?b=1&amp;c=2"'],
])("%j", (text, html) => {
  expect(render(text)).toContain(html);
});

test("neither an image nor a script address becomes live", () => {
  expect(render("![x](http://127.0.0.1/x.png) [y](java&#115;cript:alert(1))")).not.toMatch(/<img|href="java/);
});
