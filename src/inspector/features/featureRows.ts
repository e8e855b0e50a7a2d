// The properties of a selected feature.
import { STAMP_MODES } from "../../plugins/editing/modes.js";
import type { FeaturePoint, LakeOptions, StampFeatureOptions } from "../../plugins/features/model/featureOptions.js";
import { button, text, type InspectorRow } from "../../terrain/inspectorRows.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { FeatureItem, type ListItem } from "./items.js";
import { outlineOf } from "./outline.js";
import { changePoint, isLine, pointsOf, type Changes, type Kind } from "./shapes.js";
import { ShownGround } from "./shownGround.js";
import { readStampFilesAsync } from "./stampFile.js";
import { resizeImage, resizeStamp, sizeOfStamp, type StampSize } from "./stamps.js";

const DEGREES = 180 / Math.PI;
const NO_SOIL = "(none)";

type Slider = [option: string, label: string, range: [min: number, max: number, step: number]];

const BANK_SLIDERS: Slider[] = [
    ["cutGrade", "Cut grade", [0.2, 4, 0.01]],
    ["fillGrade", "Fill grade", [0.2, 4, 0.01]],
    ["reach", "Bank reach (m)", [2, 150, 1]],
];

const SLIDERS: Record<Kind, Slider[]> = {
    road: [
        ["width", "Width (m)", [1, 40, 0.5]],
        ["maxGrade", "Max grade", [0.01, 0.5, 0.01]],
        ...BANK_SLIDERS,
        ["clearance", "Bridge clearance (m)", [0, 20, 0.5]],
    ],
    river: [
        ["width", "Width (m)", [1, 150, 0.5]],
        ["depth", "Depth (m)", [0.1, 15, 0.1]],
    ],
    lake: [["radius", "Greatest radius (m)", [10, 3000, 10]]],
    site: BANK_SLIDERS,
    area: [["edge", "Soft edge (m)", [0, 100, 0.5]]],
    stamp: [["hardness", "Hardness", [0, 1, 0.05]]],
};

const HINTS = {
    point: "Drag the point along the ground. The green arrow pins its height. Delete removes it.",
    points: "Drag a white point to move it, or the large handle to move them all. Click the line or a small handle to add one.",
    center: "Drag the large handle or the arrows to move it.",
};

/**
 * Makes the rows that change one feature. A pane keeps its rows until something that they show changes, so each `changesFor` must
 * read the feature's options when it is called.
 */
class RowMaker {
    public constructor(
        public readonly item: FeatureItem,
        public readonly context: TerrainContext,
    ) {}

    public number(label: string, value: number, changesFor: (value: number) => object): InspectorRow {
        return { kind: "number", label, value: Number(value.toFixed(2)), step: 0.1, ...this._live(changesFor) };
    }

    /** The range grows to hold a value that code has set. */
    public slider(label: string, value: number, [min, max, step]: number[], changesFor: (value: number) => object): InspectorRow {
        const range = [Math.min(min, value), Math.max(max, value), step];
        return { kind: "slider", label, value: Number(value.toPrecision(6)), range, ...this._live(changesFor) };
    }

    public switch(label: string, value: boolean, changesFor: (value: boolean) => object): InspectorRow {
        return { kind: "switch", label, value, change: (isOn) => this.item.updateAsync(changesFor(isOn)) };
    }

    public choice(label: string, value: string, choices: readonly string[], changesFor: (value: string) => object): InspectorRow {
        return { kind: "choice", label, value, choices, change: (choice) => this.item.updateAsync(changesFor(choice)) };
    }

    /** A height that the feature finds for itself until it is pinned. `found` gives that height. */
    public height(
        pinned: number | undefined,
        found: () => number,
        changesFor: (y: number | undefined) => object,
    ): InspectorRow[] {
        const pin = this.switch("Pin height", pinned !== undefined, (isOn) => changesFor(isOn ? found() : undefined));
        return pinned === undefined ? [pin] : [pin, this.number("Height (m)", pinned, changesFor)];
    }

    /** The ground follows while a control is dragged, and the whole drag is one step of undo. */
    private _live(changesFor: (value: number) => object): { change(value: number): void; finish(): Promise<void> } {
        return {
            change: (value) => this.item.change(changesFor(value) as Changes, this.context),
            finish: () => this.item.finishAsync(),
        };
    }
}

/** A row for one coordinate of the centre of a lake or a stamp. */
function centerRow(make: RowMaker, label: string, axis: "x" | "y" | "z"): InspectorRow {
    const center = (): FeaturePoint => (make.item.feature.options as LakeOptions | StampFeatureOptions).center;
    return make.number(label, center()[axis]!, (value) => ({ center: { ...center(), [axis]: value } }));
}

function stampRows(make: RowMaker): InspectorRow[] {
    const { item, context } = make;
    const scene = context.node.getScene();
    const options = (): StampFeatureOptions => item.feature.options as StampFeatureOptions;
    const size = sizeOfStamp(options());
    const { mode, rotation = 0 } = options();
    const degrees = Math.round(Math.atan2(Math.sin(rotation), Math.cos(rotation)) * DEGREES);
    // A stamp that was scaled to nothing could not be scaled back.
    const sizeRow = (label: string, name: keyof StampSize): InspectorRow =>
        make.number(label, size[name], (value) => ({
            heightmap: resizeStamp(options(), { [name]: Math.max(value, 0.01) }, scene),
        }));
    const replaceAsync = async (files: File[]): Promise<void> => {
        const image = await readStampFilesAsync(files, context);
        await item.updateAsync({ heightmap: resizeImage(image, sizeOfStamp(options()), scene) });
    };
    return [
        make.choice("Mode", mode!, STAMP_MODES, (choice) => ({ mode: choice })),
        make.slider("Rotation (°)", degrees, [-180, 180, 1], (turned) => ({ rotation: turned / DEGREES })),
        sizeRow("Width (m)", "width"),
        sizeRow("Depth (m)", "depth"),
        sizeRow("Height (m)", "height"),
        ...(mode === "add" ? [] : [centerRow(make, "Base height (m)", "y")]),
        { kind: "file", label: "Replace heightmap", change: replaceAsync },
    ];
}

function optionRows(make: RowMaker): InspectorRow[] {
    const { feature } = make.item;
    const { options } = feature;
    const values = options as unknown as Record<string, number>;
    const rows = SLIDERS[options.kind].map(([name, label, range]) =>
        make.slider(label, values[name], range, (value) => ({ [name]: value })),
    );
    if (options.kind === "stamp") rows.push(...stampRows(make));
    else if (options.kind !== "area") {
        const soils = [NO_SOIL, ...make.context.soils.names];
        rows.push(make.choice("Soil", options.soil ?? NO_SOIL, soils, (soil) => ({ soil: soil === NO_SOIL ? null : soil })));
    }
    if ("center" in options) rows.push(centerRow(make, "Centre x", "x"), centerRow(make, "Centre z", "z"));
    if (options.kind === "site")
        rows.push(
            ...make.height(
                options.y,
                () => feature.y ?? 0,
                (y) => ({ y }),
            ),
        );
    if (options.kind === "lake")
        rows.push(
            ...make.height(
                options.level,
                () => feature.level ?? 0,
                (level) => ({ level }),
            ),
        );
    return rows;
}

function measureRows({ feature }: FeatureItem): InspectorRow[] {
    const metres = (label: string, value: number | undefined): InspectorRow[] =>
        value === undefined ? [] : [text(label, `${value.toFixed(1)} m`)];
    return [
        ...metres("Length", feature.length),
        ...metres("Level", feature.level ?? feature.y),
        ...(feature.bridges.length > 0 ? [text("Bridges", feature.bridges.length)] : []),
    ];
}

function pointRows(make: RowMaker, index: number): InspectorRow[] {
    const { item, context } = make;
    const { feature } = item;
    const points = pointsOf(feature.options);
    const point = points[index];
    const rows: InspectorRow[] = [
        { kind: "heading", label: `Point ${index + 1} of ${points.length} (points[${index}])` },
        make.number("X", point.x, (x) => changePoint(feature.options, index, { x })),
        make.number("Z", point.z, (z) => changePoint(feature.options, index, { z })),
    ];
    // On a bridge or a river, that is not the ground's height.
    const lineHeight = (): number => {
        const { line, knots } = outlineOf(feature.options, feature, new ShownGround(context));
        return line[knots[index]].y;
    };
    if (isLine(feature.kind)) rows.push(...make.height(point.y, lineHeight, (y) => changePoint(feature.options, index, { y })));
    if (feature.kind === "road" && index + 1 < points.length)
        rows.push(
            make.switch("Bridge to next point", !!point.bridge, (isOn) =>
                changePoint(feature.options, index, { bridge: isOn || undefined }),
            ),
        );
    return [...rows, button("Delete point", () => item.deletePointAsync(index))];
}

const warning = (label: string): InspectorRow => ({ kind: "warning", label });

function featureRows(item: FeatureItem, context: TerrainContext): InspectorRow[] {
    const { options, warnings } = item.feature;
    const make = new RowMaker(item, context);
    const index = item.selectedPoint;
    const hint = index !== undefined ? HINTS.point : HINTS["points" in options ? "points" : "center"];
    const reverse = button("Reverse the flow", () => item.updateAsync({ points: pointsOf(item.feature.options).toReversed() }));
    return [
        { kind: "input", label: "Name", value: item.label, change: (name) => item.updateAsync({ name: name || undefined }) },
        make.switch("Shown", !item.isHidden, (isEnabled) => ({ isEnabled })),
        ...optionRows(make),
        ...measureRows(item),
        ...warnings.map(warning),
        ...(index === undefined ? [] : pointRows(make, index)),
        { kind: "note", label: hint },
        ...(options.kind === "river" ? [reverse] : []),
        button(`Remove ${options.kind}`, () => item.removeAsync()),
    ];
}

export function itemRows(item: ListItem, context: TerrainContext): InspectorRow[] {
    const refusal = item.refusal ? [warning(item.refusal)] : [];
    if (item instanceof FeatureItem) return item.feature.isRemoved ? [] : [...refusal, ...featureRows(item, context)];
    const label = "All that the brushes have shaped. It lies over the features before it in the list, and under those after it.";
    return [...refusal, { kind: "note", label }];
}
