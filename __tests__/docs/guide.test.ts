import { expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { BUDGET_SETTINGS } from "../../bench/budgetSettings.js";

test("the guide's program takes a stand-in level to a saved and a baked terrain", () => {
    const output = execFileSync(process.execPath, ["scripts/guide/check.js"], { encoding: "utf8" });
    expect(output).toContain("The tiles have the save's height");
});

test("the manual prints the settings with which the chapter's budget is measured", () => {
    const [, printed] = /const budget = (\{[^;]*\});/.exec(readFileSync("docs/meshes.md", "utf8"));
    expect(new Function(`return ${printed}`)()).toEqual(BUDGET_SETTINGS);
});
