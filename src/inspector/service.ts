import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { TerrainSystem } from "../terrain/terrainSystem.js";
import type {
    ExplorerService,
    InspectorApi,
    PropertiesService,
    SelectionService,
    ServiceDefinition,
    ShellService,
    StatsService,
} from "./inspectorApi.js";
import { button, type InspectorRow } from "../terrain/inspectorRows.js";
import type { TerrainContext } from "../terrain/plugin.js";
import { ExplorerList } from "./features/explorerList.js";
import { itemRows } from "./features/featureRows.js";
import { FeatureTools } from "./features/featureTools.js";
import { ItemList, ListItem } from "./features/items.js";
import { layingRows } from "./features/layingRows.js";
import { ignoreHiddenEntities } from "./hiddenEntities.js";
import { createIcons } from "./icons.js";
import { OpenTerrains } from "./openTerrains.js";
import * as pluginPanels from "./panels.js";
import { RowPainter } from "./rows.js";
import { basePanel, statRows } from "./sections.js";
import { listenForShortcuts, type Shortcut } from "./shortcuts.js";
import { PartNode } from "./terrainEntry.js";

const FOLLOW_MS = 250;
const MOUNTAINS = "M1 16 7 4l4 7 2-3 6 8z";

const PANELS = [basePanel, ...Object.values(pluginPanels)];
export const SECTIONS = PANELS.flatMap(({ sections = [] }) => sections);
const GROUPS = PANELS.flatMap(({ groups = [] }) => groups);

interface Services {
    scene: Scene;
    selection: SelectionService;
    properties: PropertiesService;
    stats: StatsService;
    shell: ShellService;
    explorer: ExplorerService;
}

function start(api: InspectorApi, { scene, selection, properties, stats, shell, explorer }: Services): IDisposable {
    const lifetime = new AbortController();
    const { signal } = lifetime;
    const painter = new RowPainter(api);
    const terrains = new OpenTerrains(scene, GROUPS);
    const current = (): TerrainContext | undefined => terrains.current;
    const pluginTools = PANELS.flatMap((panel) => panel.createTool?.(scene, current) ?? []);
    const items = new ItemList();
    const featureList = new ExplorerList(explorer, createIcons(api.createElement), items, terrains);
    const featureTools = new FeatureTools({
        scene,
        items,
        terrains,
        select(item) {
            // The Explorer can only scroll to an entry that it already has.
            featureList.refresh();
            selection.selectedEntity = item;
        },
        isBrushOn: () => pluginTools.some((tool) => tool.isOn?.()),
        turnBrushOff: () => pluginTools.forEach((tool) => tool.turnOff?.()),
    });
    const followSelection = (): void => {
        const entity = selection.selectedEntity;
        const terrain = entity instanceof PartNode || entity instanceof ListItem ? entity.terrain : entity;
        if (terrain instanceof TerrainSystem) terrains.choose(terrain);
        featureTools.followSelection(entity);
    };
    const selectionObserver = selection.onSelectedEntityChanged.add(followSelection);
    followSelection();
    const timer = setInterval(() => {
        // Drawing a pane takes as long as a frame, and would make a drag stutter.
        if (featureTools.isDragging) return;
        terrains.follow();
        featureList.refresh();
        painter.refresh();
    }, FOLLOW_MS);

    const onShortcut = (shortcut: Shortcut, isRepeat: boolean): boolean => {
        if (featureTools.onShortcut(shortcut, isRepeat)) return true;
        const context = current();
        if (!context || (shortcut !== "undo" && shortcut !== "redo")) return false;
        // A held key must not queue steps faster than they are made, or they would go on after it is released.
        if (isRepeat && context.edits.pending > 0) return true;
        const step = shortcut === "undo" ? context.node.undoAsync() : context.node.redoAsync();
        step.catch((error: Error) => Logger.Warn(error.message));
        return true;
    };
    const toolRows = (): InspectorRow[] => {
        const context = current();
        if (!context) return [{ kind: "note", label: "This scene has no terrain." }];
        return [
            { kind: "heading", label: context.node.name },
            ...layingRows(context, featureTools),
            ...pluginTools.flatMap((tool) => tool.rows(context)),
            button("Open in Node Material Editor", () => api.editGraphAsync(context.node.material)),
        ];
    };

    const added = SECTIONS.flatMap(({ title, isCollapsed, appliesTo = () => true, rows }, index) => [
        properties.addSection({ identity: title, order: index - SECTIONS.length, collapseByDefault: isCollapsed }),
        properties.addSectionContent({
            key: title,
            // The Inspector asks only when the selection changes, so a terrain that is still loading gets every section.
            predicate(entity) {
                if (!(entity instanceof TerrainSystem) || entity.isDisposed()) return false;
                if (!entity.isLoaded) return true;
                return appliesTo(terrains.open(entity));
            },
            content: [
                {
                    section: title,
                    component: painter.component((terrain: TerrainSystem) => {
                        const context = terrains.contextOf(terrain);
                        return context && appliesTo(context) ? rows(context, signal) : [];
                    }),
                },
            ],
        }),
    ]);
    const tools = painter.component(toolRows, pluginTools);
    added.push(
        properties.addSection({ identity: "Terrain Part", order: -1 }),
        properties.addSectionContent({
            key: "Terrain Part",
            predicate: (entity) => entity instanceof PartNode && entity.rows !== undefined,
            content: [
                {
                    section: "Terrain Part",
                    component: painter.component((node: PartNode) =>
                        terrains.contextOf(node.terrain) ? node.rows!(signal) : [],
                    ),
                },
            ],
        }),
        properties.addSection({ identity: "Terrain Feature", order: -1 }),
        properties.addSectionContent({
            key: "Terrain Feature",
            predicate: (entity) => entity instanceof ListItem,
            content: [
                {
                    section: "Terrain Feature",
                    component: painter.component((item: ListItem) => {
                        const context = terrains.contextOf(item.terrain);
                        return context ? itemRows(item, context) : [];
                    }),
                },
            ],
        }),
        ignoreHiddenEntities(explorer, scene),
        ...listenForShortcuts(api, shell, scene, onShortcut),
        stats.addSection({ identity: "Terrain", order: -1 }),
        stats.addSectionContent({
            key: "Terrain",
            section: "Terrain",
            component: painter.component(
                () =>
                    terrains.all.flatMap((terrain): InspectorRow[] => [
                        { kind: "heading", label: terrain.name },
                        ...statRows(terrain),
                    ]),
                terrains,
            ),
        }),
        shell.addSidePane({
            key: "Terrain",
            title: "Terrain Tools",
            icon: () =>
                api.createElement(
                    "svg",
                    { viewBox: "0 0 20 20", width: "1em", height: "1em", fill: "currentColor" },
                    api.createElement("path", { d: MOUNTAINS }),
                ),
            horizontalLocation: "right",
            verticalLocation: "top",
            order: 150,
            teachingMoment: false,
            content: () =>
                api.createElement("div", { style: { padding: "0 12px 12px", overflowY: "auto" } }, api.createElement(tools, {})),
        }),
    );
    return {
        dispose() {
            clearInterval(timer);
            lifetime.abort();
            selection.onSelectedEntityChanged.remove(selectionObserver);
            for (const part of [...added.reverse(), ...pluginTools, featureTools, featureList, terrains]) part.dispose?.();
        },
    };
}

/** Makes the service's definition. `getApi` is not called until the Inspector starts the service. */
export function defineService(getApi: () => InspectorApi): ServiceDefinition {
    return {
        friendlyName: "Terrain",
        get consumes() {
            const { inspector } = getApi();
            return [
                inspector.SceneContextIdentity,
                inspector.SelectionServiceIdentity,
                inspector.PropertiesServiceIdentity,
                inspector.StatsServiceIdentity,
                inspector.ShellServiceIdentity,
                inspector.ExplorerServiceIdentity,
            ];
        },
        factory(
            { currentScene: scene }: { currentScene: Scene | null },
            selection: SelectionService,
            properties: PropertiesService,
            stats: StatsService,
            shell: ShellService,
            explorer: ExplorerService,
        ) {
            return scene ? start(getApi(), { scene, selection, properties, stats, shell, explorer }) : undefined;
        },
    };
}

/** Adds our service to the Inspector's options, unless it is there already. */
export function withService<Options extends { serviceDefinitions?: object[] }>(
    options: Options | undefined,
    service: ServiceDefinition,
): Options {
    return { ...options, serviceDefinitions: [...new Set([...(options?.serviceDefinitions ?? []), service])] } as Options;
}
