const VIEWS = { ground: "eye height", high: "from above" };
const LOOKS = { plain: "stock's features only", default: "default look" };
const MIP_METHODS = ["branch", "gradient", "computed", "lookup"];
const STOCK = "stock chunks";

/** Whole frames beside stock chunks with TerrainMaterial; then the cost of many soils, and of each mip method. */
export async function soilSuite(driver, table) {
    const race = (contenders, options) => driver.run("race", { contenders, views: Object.keys(VIEWS), ...options });
    const trio = (settings) => Object.fromEntries(["stock", ...Object.keys(LOOKS)].map((kind) => [kind, { kind, settings }]));
    const addAgainstStock = (results, condition, hasTarget) => {
        for (const [view, scene] of Object.entries(VIEWS)) {
            for (const [kind, look] of Object.entries(LOOKS)) {
                table.add(scene, `Frame, ${look}${condition}`, "ms", results[view][kind].frame, {
                    others: { [STOCK]: results[view].stock.frame },
                    timesBetter: hasTarget ? { [STOCK]: 2 } : {},
                });
            }
        }
    };

    const usual = await race({ ...trio({}), many: { kind: "plain", soilCount: 32 } });
    addAgainstStock(usual, "", true);
    addAgainstStock(await race(trio({ anisotropy: 1 })), ", anisotropy 1 on both", true);
    addAgainstStock(await race(trio({}), { backend: "webgpu" }), ", WebGPU", false);
    for (const [view, scene] of Object.entries(VIEWS))
        table.add(scene, "Frame with 32 soils over one with 3", "times", usual[view].many.frame / usual[view].plain.frame, {
            atMost: 1.1,
        });

    const { live, cached } = await driver.run("fetches", {});
    table.add(VIEWS.ground, "Texture fetches a pixel", "count", cached, { others: { "no near cache": live } });

    const byMethod = MIP_METHODS.map((mipMethod) => [mipMethod, { kind: "plain", settings: { mipMethod, nearCacheMB: 0 } }]);
    const { ground } = await race(Object.fromEntries(byMethod), { views: ["ground"] });
    for (const method of MIP_METHODS) table.add(VIEWS.ground, `Frame, mip method "${method}"`, "ms", ground[method].frame);

    const { array, ...methods } = await driver.run("mips", {});
    for (const [method, { frame, mean, worst }] of Object.entries(methods)) {
        const name = method === "naive" ? "wrapping with no cure" : `"${method}"`;
        table.add("unlit plane", `Frame, ${name}`, "ms", frame, { others: { "texture array": array.frame } });
        table.add("unlit plane", `Mean error, ${name}`, "percent", mean / 255);
        table.add("unlit plane", `Largest error, ${name}`, "percent", worst / 255);
    }
}
