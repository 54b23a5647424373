import { expect, test } from "vitest";
import { findMarks } from "./marks.ts";

const orders = {
  source: "orders",
  text: "| 5138 | ada@shop.test | card declined by the issuing bank |\nENG-101 客户的地址是北京市朝阳区建国路八十八号院一号楼三单元",
};
const marked = (values, familiar = []) => findMarks([values], [orders], familiar)[0].map(({ text }) => text);

test("ids, addresses and phrases that were copied are found, also inside a URL or a list", () => {
  expect(marked({ body: "Cart 5138: the Card declined by the issuing bank, sadly." })).toEqual([
    "5138",
    "Card declined by the issuing bank",
  ]);
  expect(marked({ url: "https://x.test/?q=ada@shop.test&n=1", more: [{ id: 5138 }] })).toEqual([
    "ada@shop.test",
    "5138",
  ]);
  expect(marked({ body: "请看：地址是北京市朝阳区建国路八十八号院一号楼三单元" })).toEqual([
    "地址是北京市朝阳区建国路八十八号院一号楼三单元",
  ]);
});

test("ordinary words, and what the person typed, are not marked", () => {
  expect(marked({ body: "The bank declined the card for ENG-101" }, ["Look at eng-101"])).toEqual([]);
});
