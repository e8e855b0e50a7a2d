// An endless world of blocks. Click near the tower to build, and shift-click to dig.
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { TerrainSystem, VoxelSource } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.0012;
    scene.fogColor = new BABYLON.Color3(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.5, 1.42, 70, BABYLON.Vector3.Zero(), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.6, -0.7, 0.35), scene);
    sun.diffuse = new BABYLON.Color3(1.1, 1, 0.85);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).diffuse = new BABYLON.Color3(0.4, 0.47, 0.6);

    const source = new VoxelSource({ seed: 7, viewDistance: 1000 });
    const terrain = await TerrainSystem.CreateAsync("blocks", { source, sun }, scene);

    // Blocks can be read and changed where they are exact: round the camera, and round each focus.
    await terrain.addFocus(camera.target, 48).whenReadyAsync();
    const top = terrain.getHeightAtCoordinates(0, 0);
    camera.target.y = top;
    const BRICK = 10;
    await source.fillAsync({ x: -2, y: top - 3, z: -2 }, { x: 2, y: top + 14, z: 2 }, BRICK);

    scene.onPointerPick = (event, { pickedPoint, terrainHit }) => {
        const { x, y, z } = pickedPoint.add(terrainHit.normal.scale(event.shiftKey ? -0.5 : 0.5));
        source.setBlockAsync(x, y, z, event.shiftKey ? 0 : BRICK).catch((error) => console.warn(error.message));
    };
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
