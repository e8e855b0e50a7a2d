// The suite `frame`, for anyone to run on their own GPU.
import { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { VERSION } from "../../src/core/version.js";
import { race } from "../frameCases.js";
import { ENGINES, frameSuite } from "../frameSuite.js";
import { createRidgedMap } from "../maps.js";
import { pause } from "../stage.js";
import { Table } from "../table.js";
import { findGpusAsync } from "./gpus.js";

/** Long enough for the browser to paint. */
const PAINT_MS = 40;

const element = (id) => document.getElementById(id);
const create = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
const gpus = await findGpusAsync();
const available = Object.keys(ENGINES).filter((backend) => gpus[backend]);
const chosen = () => (element("engine").value === "both" ? available : [element("engine").value]);
let map;
let markdown = "";

function describeGpu(backend) {
    const gpu = gpus[backend];
    const remark = gpu?.isSoftware ? ". Rendered in software, so frame times say little about a GPU" : "";
    return `${ENGINES[backend]}: ${gpu?.name ?? "not available in this browser"}${remark}.`;
}

function show(table, backends, height) {
    const versions = `babylon-terrain-system ${VERSION}, Babylon.js ${AbstractEngine.Version}`;
    const facts = [
        `${versions}, ${height}p, ${navigator.hardwareConcurrency} cores`,
        ...backends.map(describeGpu),
        navigator.userAgent,
    ];
    markdown = `${facts.map((fact) => `- ${fact}`).join("\n")}\n\n${table}\n`;
    const rows = table.rows.map((cells, index) => {
        const row = document.createElement("tr");
        row.append(...cells.map((cell) => create(index === 0 ? "th" : "td", cell.replaceAll("**", "").replaceAll("; ", "\n"))));
        return row;
    });
    element("results").replaceChildren(...rows);
    element("copy").disabled = false;
}

async function reportAsync(fraction, doing) {
    element("progress").value = fraction;
    element("status").textContent = doing;
    await pause(PAINT_MS);
    // Browsers give a hidden page less of the GPU and the processor.
    while (document.hidden)
        await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

async function runAsync() {
    const [backends, height, table] = [chosen(), Number(element("height").value), new Table()];
    element("results").replaceChildren();
    element("markdown").hidden = element("copy").disabled = true;
    await reportAsync(0, "Making the map");
    map ??= createRidgedMap();
    for (const [index, backend] of backends.entries()) {
        const onProgress = (fraction, doing) =>
            reportAsync((index + fraction) / backends.length, `${ENGINES[backend]}: ${doing}`);
        const driver = { run: (_name, options) => race({ ...options, height, map, onProgress }) };
        await frameSuite(driver, table, { gpu: !gpus[backend].isSoftware, backends: [backend] });
        show(table, backends.slice(0, index + 1), height);
    }
    await reportAsync(1, "Done");
}

element("run").addEventListener("click", async () => {
    element("choices").disabled = true;
    await runAsync().catch((error) => (element("status").textContent = `Failed: ${error?.message ?? error}`));
    element("choices").disabled = false;
});

element("copy").addEventListener("click", async () => {
    try {
        await navigator.clipboard.writeText(markdown);
        element("status").textContent = "Copied";
    } catch {
        // Pages served over plain HTTP have no clipboard.
        Object.assign(element("markdown"), { value: markdown, hidden: false }).select();
    }
});

for (const backend of Object.keys(ENGINES)) {
    element("gpus").append(
        Object.assign(create("li", describeGpu(backend)), { className: gpus[backend]?.isSoftware ? "software" : "" }),
    );
    if (gpus[backend]) element("engine").add(new Option(ENGINES[backend], backend));
}
if (available.length > 1) element("engine").add(new Option("Both", "both", true, true));
element("choices").disabled = available.length === 0;
element("status").textContent = available.length > 0 ? "Ready" : "This browser has neither engine.";
