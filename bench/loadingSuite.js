import { ENGINES } from "./frameSuite.js";
import { medianOf } from "./lodSuite.js";

const ROUNDS = 3;
const CONTENDERS = {
    same: { contender: "ours" },
    default: { contender: "ours", isDefaultLook: true },
    stock: { contender: "chunks" },
};

/** The wait for full detail at eye height. The contenders take turns, so that a slow spell of the machine costs each the same. */
export async function loadingSuite(driver, table, { data }) {
    const cases = [
        { map: "ridged", backend: "webgl2", target: 2 },
        { map: "ridged", backend: "webgpu", target: 2 },
        ...(data ? ["topology", "puget", "puget, true scale"] : []).map((map) => ({ map, backend: "webgl2", target: 1 })),
    ];
    for (const { map, backend, target } of cases) {
        const waits = { same: [], default: [], stock: [] };
        for (let round = 0; round < ROUNDS; round++) {
            for (const [name, options] of Object.entries(CONTENDERS))
                waits[name].push(await driver.run("waitForDetail", { map, backend, view: "ground", ...options }));
        }
        const addRow = (measure, name, key, timesBetter) =>
            table.add(`${map}, ${ENGINES[backend]}`, measure, "ms", medianOf(waits[name], key), {
                others: { "stock chunks": medianOf(waits.stock, key) },
                timesBetter,
            });
        addRow("Ready, with stock's textures", "same", "ready", { "stock chunks": target });
        addRow("Ready and drawn, with stock's textures", "same", "drawn");
        addRow("Ready, with the default look", "default", "ready");
    }
}
