import { VIEWS, worstOf } from "./lodSuite.js";

export async function meshSuite(driver, table) {
    for (const isPainted of [false, true]) {
        const results = [];
        for (const view of VIEWS) results.push(await driver.run("meshView", { view, isPainted }));
        const ours = worstOf(results);
        const scene = isPainted ? "painted" : "soil from rules";
        const row = (measure, unit, key, atMost, whole) =>
            table.add(scene, measure, unit, ours[key], {
                ...(!isPainted && { atMost }),
                ...(whole && { others: { "one mesh": whole } }),
            });
        row("Geometry resident", "MB", "geometryBytes", 7e6, ours.wholeBytes);
        row("Triangles drawn", "count", "triangles", 150e3, ours.wholeTriangles);
        row("Draw calls", "count", "drawCalls", 40);
        row("Crack pixels", "count", "cracks", 0);
        row("Outline against the full mesh", "px", "outline", 2);
        row("Time to first ground", "ms", "firstGround");
        row("Time to full detail", "ms", "settled");
    }
    const { peakBytes, views } = await driver.run("chapterBudget");
    const overBudget = views.filter((view) => view.overBudget).length;
    table.add("the chapter's budget", "All GPU memory, at its peak", "MB", peakBytes, { atMost: 14e6 });
    table.add("the chapter's budget", "Views that are over memoryBudgetMB", "count", overBudget, { atMost: 0 });
}
