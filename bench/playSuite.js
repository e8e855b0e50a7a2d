/** The stock ground and one mesh collider take gigabytes at 4097², so there ours is set against their figures at 1025². */
export async function playSuite(driver, table) {
    const ground = await driver.run("queries", { map: "ridged 1025", contender: "ground" });
    const collider = await driver.run("bodies", { map: "ridged 1025", collider: "mesh" });
    const smallChunks = await driver.run("queries", { map: "ridged 1025", contender: "chunks" });
    for (const map of ["ridged 1025", "ridged 4097"]) {
        const ours = await driver.run("queries", { map, contender: "ours" });
        const at = map === "ridged 1025" ? "" : " at 1025²";
        const [stock, chunks, mesh] = ["stock ground", "stock chunks", "one mesh collider"].map((name) => name + at);
        const scene = `${map}²`;
        table.add(scene, "Height query", "µs", ours.height, { others: { [stock]: ground.height }, timesBetter: { [stock]: 4 } });
        table.add(scene, "First height query", "ms", ours.first, { others: { [stock]: ground.first } });
        table.add(scene, "Height query, in a batch", "µs", ours.batchHeight);
        table.add(scene, "Soil query", "µs", ours.soil);
        const rays = {
            others: { [stock]: ground.pick, [chunks]: smallChunks.pick },
            timesBetter: { [stock]: 1000, [chunks]: 200 },
        };
        table.add(scene, "raycast", "µs", ours.ray, rays);
        table.add(scene, "scene.pickWithRay", "µs", ours.pick, rays);
        table.add(scene, "Allocation a call, ToRef and batch forms", "B", ours.bytes, { atMost: 0.5 });
        const { worst } = await driver.run("agreement", { map });
        table.add(scene, "Query, ray and collider apart, worst of 100,000", "mm", worst, { atMost: 0.01 });
        const bodies = await driver.run("bodies", { map, contender: "ours" });
        const heightfield = await driver.run("bodies", { map, collider: "heightfield" });
        const colliders = (key) => ({ "one heightfield": heightfield[key], [mesh]: collider[key] });
        table.add(scene, "200 bodies: colliders ready", "ms", bodies.ready, {
            others: colliders("ready"),
            timesBetter: { "one heightfield": 2, [mesh]: 10 },
        });
        table.add(scene, "200 bodies: a physics step", "ms", bodies.step, { others: colliders("step") });
        table.add(scene, "200 bodies: lost in 10 s", "count", bodies.lost, { others: colliders("lost"), atMost: 0 });
    }
}
