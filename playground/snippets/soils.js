// A soil of your own beside the built-in ones, and rules that say where each lies.
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { DEFAULT_SOILS, ProceduralSource, TerrainSystem } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.0013;
    scene.fogColor = new BABYLON.Color3(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.4, 1.32, 110, new BABYLON.Vector3(0, 12, 0), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.7, -0.5, 0.35), scene);
    sun.diffuse = new BABYLON.Color3(1.1, 1, 0.85);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).diffuse = new BABYLON.Color3(0.4, 0.47, 0.6);

    // Any image's URL will do. This one holds a PNG of 1 x 128 pixels, with layers of sandstone.
    const albedo =
        "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAACACAMAAAD9J/PGAAAAOVBMVEV9UzuAVTyEWD6HWkCLXEGOX0OSYUWVY0aZ" +
        "ZUicaEmgakujbE2mb06qcVCtc1KvdlWxeVmyfFy0fl8i3yLZAAAAgUlEQVR42iWOCRLFIAxC6aLWpfbX+x/2v9BxMiEEJKq6VTTU1HXxfkYvTN" +
        "cCN03wQ39Br0LfYApv2jGogvrUAdrpG6oCFpNAmzfZnnDENtuR7IyE4CrpkxrkLOcv8GIKvvu2G9Xj/l2W7Ez8l0nJTqu+KLIPNpe5nfp6gz2c" +
        "fqr+AW7+BHm5sVynAAAAAElFTkSuQmCC";
    const soils = [...DEFAULT_SOILS, { name: "sandstone", albedo, tileSize: 16 }];

    // Later rules lie over earlier ones.
    const rules = [
        { soil: "sand" },
        { soil: "dry grass", noise: [0.55, 1], noiseSize: 12, blend: { noise: 0.15 } },
        { soil: "grass", height: [20, Infinity], blend: { height: 3 }, ragged: 1 },
        { soil: "gravel", slope: [15, 90], blend: { slope: 6 }, ragged: 1 },
        { soil: "sandstone", slope: [34, 90], blend: { slope: 6 }, ragged: 0.6 },
    ];
    const height = (x, z) => {
        const wave = (size) => Math.sin(x / size + Math.sin(z / size / 1.3)) * Math.cos(z / size + Math.sin(x / size / 1.7));
        const rise = wave(42) + 0.2 * wave(11) + 0.04 * wave(2.5);
        return 8 * Math.tanh(14 * (rise - 0.55)) + 5 * Math.tanh(5 * (rise - 0.4)) + 13 + rise;
    };
    const source = new ProceduralSource({ width: 1500, height });
    await TerrainSystem.CreateAsync("mesas", { source, soils, rules, sun }, scene);
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
