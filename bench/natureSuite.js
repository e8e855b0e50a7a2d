/** The default island with `addNatureAsync()`, less the same frames of the bare island. */
export async function natureSuite(driver, table) {
    for (const preset of ["default", "low"]) {
        const full = await driver.run("nature", { preset });
        const bare = await driver.run("nature", { preset, bareAt: full.place });
        for (const view of Object.keys(full.views)) {
            for (const motion of ["still", "moving"]) {
                const added = (key) => full.views[view][motion][key] - bare.views[view][motion][key];
                const scene = `nature, ${preset}, ${view}, ${motion}`;
                table.add(scene, "More draw calls", "count", added("drawCalls"), { atMost: 80 });
                table.add(scene, "More GPU memory", "MB", added("gpuBytes"), { atMost: 80e6 });
                table.add(scene, "Of that, the cascades, which any caster needs", "MB", added("cascadeBytes"));
                table.add(scene, "More main thread, with no software rendering beside it", "ms", added("time"), { atMost: 1.5 });
            }
        }
    }
}
