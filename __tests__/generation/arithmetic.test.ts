import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { SplineField } from "../../src/core/generation/splineField.js";
import { tangent } from "../../src/core/generation/thermalErosion.js";

test("generation uses no arithmetic that engines round differently", () => {
    const folder = "src/core/generation";
    for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"))) {
        const code = readFileSync(`${folder}/${file}`, "utf8").replace(/\/\*[^]*?\*\/|\/\/.*/g, "");
        const inexact = code.match(/\*\*|Math\.(?!(sqrt|floor|abs|min|max|imul|fround|PI)\b)\w+/g);
        expect({ file, inexact }).toEqual({ file, inexact: null });
    }
});

test.each([5, 35, 45, 85])("the tangent of %d°", (degrees) => {
    expect(tangent(degrees)).toBeCloseTo(Math.tan((degrees * Math.PI) / 180), 9);
});

test("a spline field reproduces planes and their slope, also where its cache wraps round", () => {
    const field = new SplineField((x, z, out, at) => out.set([2 * x - 3 * z, x, z], at), 10);
    for (const x of [-3.3, 10236.7, 5e6]) {
        for (const z of [1.5, 81.5, -78.5]) {
            field.sample(x, z);
            const found = [field.first, field.firstSlopeX, field.firstSlopeZ, field.second, field.third];
            [2 * x - 3 * z, 2, -3, x, z].forEach((value, k) => expect(found[k]).toBeCloseTo(value, 6));
        }
    }
});
