// A lake, a river and a road that can be moved. Open the Inspector, click on one of them, and drag its points.
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { HeightmapSource, TerrainSystem } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.9, 0.95, 380, new BABYLON.Vector3(0, 10, 0), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.7, -0.6, 0.35), scene);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).diffuse = new BABYLON.Color3(0.4, 0.47, 0.6);

    // A valley that falls towards -z, with a hollow near its head.
    const size = 257;
    const heights = Float32Array.from({ length: size * size }, (_, at) => {
        const x = 2 * (at % size) - 256;
        const z = 256 - 2 * Math.floor(at / size);
        const hollow = 9 * Math.exp(-(x * x + (z - 110) ** 2) / 3500);
        return 20 + z / 40 + 45 * (1 - Math.exp(-(x * x) / 50000)) * (1 + 0.25 * Math.sin(z / 45 + x / 60)) - hollow;
    });
    const source = new HeightmapSource({ heights, columns: size, rows: size }, { width: 512 });
    const terrain = await TerrainSystem.CreateAsync("valley", { source, sun, rules: [{ soil: "rock", slope: [38, 90] }] }, scene);

    const through = (...places) => places.map(([x, z]) => ({ x, z }));
    await terrain.addFeatureAsync({ kind: "lake", center: { x: 0, z: 110 } });
    await terrain.addFeatureAsync({ kind: "river", points: through([0, 90], [12, 10], [-14, -70], [10, -160], [0, -256]) });
    const points = through([-200, -230], [-90, -120], [-75, 40], [-70, 170], [20, 205], [90, 130], [130, -40], [240, -130]);
    await terrain.addFeatureAsync({ kind: "road", points, width: 8, maxGrade: 0.12 });
    await terrain.addWaterAsync({ sea: false });

    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
