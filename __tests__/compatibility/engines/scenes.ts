// What every browser draws. To cover something else, add an entry. Each runs in the page, with the globals of support/page.ts, on
// a new stage, and returns the terrain to wait for.

/** llvmpipe takes minutes over anisotropic filtering. */
const QUICK = { anisotropy: 1, soilTextureSize: 64 };

const hills = (u, v) => 9 * Math.sin(u / 13) * Math.cos(v / 17) + 1.5 * Math.sin(u / 3 + v / 5);

function imageSoil(file) {
    return async ({ create, look, sun }) => {
        look([0, 14, -22], [0, 0, -4]);
        const soils = [{ name: "image", albedo: `pictures/${file}`, tileSize: 12 }];
        const level = grid(65, 65, () => 0);
        return create(level, {}, { ...QUICK, soils, sun, variation: 0 });
    };
}

export const SCENES = [
    {
        name: "a heightmap with scatter",
        async build({ create, look, scene, sun }) {
            look([0, 30, -70], [0, 0, -10]);
            const terrain = await create(grid(129, 129, hills), {}, { ...QUICK, sun });
            const mesh = B.MeshBuilder.CreateCylinder("tree", { height: 6, diameterTop: 0, diameterBottom: 3 }, scene);
            mesh.material = Object.assign(new B.StandardMaterial("red", scene), { diffuseColor: B.Color3.Red() });
            terrain.addScatter({ mesh, density: 0.01, range: 300 });
            return terrain;
        },
    },
    {
        name: "voxels",
        async build({ look, scene, sun }) {
            const generate = (x, y, z) => Number(y < 6 * Math.sin(x / 5) * Math.cos(z / 7));
            const source = new T.VoxelSource({ generate, blocks: [{ soil: "rock" }], viewDistance: 48, minY: -16, maxY: 16 });
            look([0.3, 16, -14], [4, 0, 4]);
            return T.TerrainSystem.CreateAsync("blocks", { ...QUICK, source, sun }, scene);
        },
    },
    { name: "a JPEG soil", build: imageSoil("progressive.jpg") },
    { name: "a WebP soil", build: imageSoil("lossy.webp") },
    {
        name: "a mesh with multisampling",
        engineOptions: { antialias: true },
        async build({ look, scene, sun }) {
            const source = new T.MeshSource(boulder(30, 24, scene));
            look([40, 35, -70], [0, 0, 0]);
            return T.TerrainSystem.CreateAsync("rock", { ...QUICK, source, sun }, scene);
        },
    },
];
