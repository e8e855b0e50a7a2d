// A heightmap of your own. For a file, write new HeightmapSource("https://.../alps.png", { width: 2000, maxHeight: 600 }).
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { HeightmapSource, TerrainSystem } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.00018;
    scene.fogColor = new BABYLON.Color3(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.7, 1.2, 1150, new BABYLON.Vector3(0, 130, 0), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.7, -0.5, 0.35), scene);
    sun.diffuse = new BABYLON.Color3(1.1, 1, 0.85);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).diffuse = new BABYLON.Color3(0.4, 0.47, 0.6);

    // A volcano, in metres, row by row.
    const size = 257;
    const heights = Float32Array.from({ length: size * size }, (_, at) => {
        const x = (at % size) / 128 - 1;
        const z = Math.floor(at / size) / 128 - 1;
        const radius = Math.hypot(x, z);
        const angle = Math.atan2(z, x);
        const cone = 560 * Math.exp(-4.2 * radius) - 330 * Math.exp(-150 * radius ** 2);
        const ribs = Math.abs(Math.sin(5 * angle + Math.sin(14 * radius))) + 0.5 * Math.abs(Math.sin(13 * angle - 9 * radius));
        return cone * (1 - Math.min(radius, 0.2) * ribs) + 6 * Math.sin(13 * x + 2 * Math.sin(9 * z));
    });
    const source = new HeightmapSource({ heights, columns: size, rows: size }, { width: 2400 });
    await TerrainSystem.CreateAsync("volcano", { source, sun }, scene);
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
