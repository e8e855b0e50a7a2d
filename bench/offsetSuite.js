export async function offsetSuite(driver, table) {
    for (const [map, forms] of [
        ["ridged", ["pushable", "image", "values"]],
        ["ridged 8193", ["pushable", "image", "values"]],
    ]) {
        const run = (form) => driver.run("offsets", { map, view: "ground", form });
        const plain = await run("plain");
        for (const form of forms) {
            const result = await run(form);
            const add = (measure, unit, key, atMost) =>
                table.add(`${map}, ${form}`, measure, unit, result[key], { others: { "plain heightmap": plain[key] }, atMost });
            add("Heap, with workers", "MB", "heap", 2 * plain.heap);
            add("All GPU memory", "MB", "allBytes", 2 * plain.allBytes);
            add("Time to first ground", "ms", "firstGround");
            add("Time to full detail", "ms", "settled");
            add("Triangles drawn", "count", "triangles");
            add("Draw calls", "count", "drawCalls");
            add("A dab, until queries show it", "ms", "dab");
        }
    }
}
