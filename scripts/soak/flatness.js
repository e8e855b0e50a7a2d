/** How much each measure may rise: a share of its early value, and an amount. */
const ALLOWANCES = {
    heapMB: [0.05, 2],
    buffersMB: [0.05, 2],
    largestWorkerMB: [0.1, 2],
    residentMB: [0.25, 50],
    threads: [0, 1],
    gpuMB: [0.05, 0.5],
    gpuObjects: [0.05, 8],
    havokMB: [0, 1],
    havokBodies: [0.05, 2],
    havokShapes: [0.05, 4],
    nodes: [0.05, 2],
    meshes: [0.05, 2],
    geometries: [0.05, 2],
    textures: [0.05, 2],
    materials: [0, 0],
    effects: [0.1, 2],
    observers: [0, 2],
};

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const round = (value) => Math.round(10 * value) / 10;

/** The last quarter of the samples against the second. The first is for caches, pools and the compiler to fill. */
export function compare(samples) {
    const quarter = samples.length >> 2;
    return Object.entries(ALLOWANCES).map(([name, [share, amount]]) => {
        const values = samples.map((sample) => sample[name]);
        const [early, late] = [values.slice(quarter, 2 * quarter), values.slice(-quarter)].map(mean);
        const limit = early * (1 + share) + amount;
        return { name, early: round(early), late: round(late), limit: round(limit), isFlat: late <= limit };
    });
}
