import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { fingerprintOf, graphJsonOf, MATERIAL_PROPERTIES, type GraphJson } from "../../material/graphJson.js";
import type { MaterialSlot } from "../../material/materialSlot.js";
import type { SavedMaterial } from "./savedTerrain.js";

const NAMES = Object.keys(MATERIAL_PROPERTIES) as (keyof typeof MATERIAL_PROPERTIES)[];

/** A saved material, and the state of the graph in use just after that save was opened. */
interface Opened {
    saved: SavedMaterial;
    graph: NodeMaterial;
    state: string;
    values: unknown[];
}

/** The editor's layout counts as part of a graph, since the user arranged it. */
const stateOf = (json: GraphJson): string => fingerprintOf(json) + JSON.stringify(json.editorData);

/**
 * Saves a terrain's material. Values from an opened save are written back unchanged until the user changes them, since they may
 * never have taken effect: the caller can refuse a graph, and a server's engine ignores some properties.
 */
export class MaterialSaver {
    private _opened: Opened | undefined;
    /** The saved graph with its URLs as they were loaded. Undefined if it is not in use. */
    private _loadedGraph: GraphJson | undefined;

    public constructor(private readonly _slot: MaterialSlot) {}

    /** Whether it holds a saved graph that is not in use. */
    public get hasUnusedGraph(): boolean {
        return this._stillOpened?.saved.graph !== undefined && !this._loadedGraph && !this._editedGraph();
    }

    public noteOpened(saved: SavedMaterial, loadedGraph: GraphJson | undefined): void {
        const { graph } = this._slot.current;
        this._opened = { saved, graph, state: stateOf(graphJsonOf(graph)), values: NAMES.map((name) => graph[name]) };
        this._loadedGraph = loadedGraph;
    }

    /** Returns undefined if the material is the unchanged built-in one. With `asLoaded`, textures have their resolved URLs. */
    public save(asLoaded: boolean): SavedMaterial | undefined {
        const { graph } = this._slot.current;
        const opened = this._stillOpened;
        const properties = NAMES.map((name, index) => {
            const isAsOpened = opened && opened.values[index] === graph[name];
            const value = isAsOpened ? opened.saved[name] : graph[name];
            return [name, value === MATERIAL_PROPERTIES[name] ? undefined : value];
        });
        const material = { ...Object.fromEntries(properties), graph: this._editedGraph() } as SavedMaterial;
        const isGraphAsOpened = !material.graph || stateOf(material.graph) === opened?.state;
        if (opened && isGraphAsOpened) material.graph = (asLoaded && this._loadedGraph) || opened.saved.graph;
        return Object.values(material).some((value) => value !== undefined) ? material : undefined;
    }

    /** The graph in use. Undefined if the user has disposed it, in which case a built-in one is about to replace it. */
    private get _liveGraph(): NodeMaterial | undefined {
        const { graph } = this._slot.current;
        return graph.attachedBlocks.length > 0 ? graph : undefined;
    }

    private get _stillOpened(): Opened | undefined {
        return this._opened?.graph === this._liveGraph ? this._opened : undefined;
    }

    private _editedGraph(): GraphJson | undefined {
        const json = this._liveGraph && graphJsonOf(this._liveGraph);
        return json && fingerprintOf(json) !== this._slot.builtInFingerprint ? json : undefined;
    }
}
