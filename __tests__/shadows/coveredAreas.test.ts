import { expect, test } from "@jest/globals";
import { CoveredAreas } from "../../src/shadows/coveredAreas.js";

const square = (x, y, side) => ({ left: x, right: x + side, bottom: y, top: y + side });
const holds = (outer, inner) =>
    outer.left <= inner.left && outer.right >= inner.right && outer.bottom <= inner.bottom && outer.top >= inner.top;

function cover(casters) {
    const areas = new CoveredAreas();
    areas.add(square(0, 0, 2000));
    areas.clear();
    for (const caster of casters) areas.add(caster);
    return areas;
}

test("casters far apart are blurred apart, and neighbours together", () => {
    const { whole, parts } = cover([square(10, 10, 20), square(900, 900, 20), square(30, 30, 20)]);
    expect(parts).toEqual([square(10, 10, 40), square(900, 900, 20)]);
    expect(whole).toEqual(square(10, 10, 910));
});

test("any number of casters lie in a few parts", () => {
    for (const [count, side] of [
        [7, 5],
        [40, 10],
        [300, 200],
    ]) {
        const casters = Array.from({ length: count }, (_, index) => square((index * 379) % 800, (index * 613) % 800, side));
        const { parts } = cover(casters);
        expect(parts.length).toBeLessThanOrEqual(6);
        expect(casters.filter((caster) => !parts.some((part) => holds(part, caster)))).toEqual([]);
    }
});

test("a caster that covers the map leaves one part", () => {
    expect(cover([square(10, 10, 20), square(900, 900, 20), square(0, 0, 1024)]).parts).toEqual([square(0, 0, 1024)]);
});
