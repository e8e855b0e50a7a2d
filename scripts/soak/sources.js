export const TILES_SIDE = 513;

const heightAt = (x, z) =>
    40 + 25 * Math.sin(x / 61) * Math.cos(z / 83) + 6 * Math.abs(Math.sin(x / 13 + z / 29)) + 0.3 * Math.sin(x * 0.9 + z * 0.4);

export function hillsOf(side) {
    const heights = new Float32Array(side * side).map((_, at) => heightAt(at % side, Math.floor(at / side)));
    return { heights, columns: side, rows: side };
}

/** `reach` is how far from the origin the camera goes, in metres. `edits` names what the source allows. */
export const SOURCES = {
    heightmap: {
        reach: 300,
        edits: ["sculpt", "erode", "paint", "feature"],
        open: ({ library }) => new library.HeightmapSource(hillsOf(513)),
    },
    generated: {
        reach: 200_000,
        edits: ["sculpt", "erode", "paint", "feature", "regenerate"],
        open: ({ library }) => new library.ProceduralSource({ width: Infinity, viewDistance: 400 }),
    },
    mesh: {
        reach: 300,
        edits: ["paint"],
        open({ library, createGround }) {
            const mesh = createGround("hills", { width: 500, height: 500, subdivisions: 200, updatable: true });
            mesh.updateMeshPositions((positions) => {
                for (let at = 0; at < positions.length; at += 3) positions[at + 1] = heightAt(positions[at], positions[at + 2]);
            });
            return new library.MeshSource(mesh);
        },
    },
    tiles: {
        reach: 300,
        edits: ["paint"],
        open: ({ library }) => new library.TilesSource("/tiles/tileset.json"),
    },
    voxels: {
        reach: 200_000,
        edits: ["blocks", "regenerate"],
        open: ({ library }) => new library.VoxelSource({ viewDistance: 256 }),
    },
};
