import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { TerrainSystem } from "../terrain/terrainSystem.js";
import type { InspectorApi, PropertiesService, ServiceDefinition, ShellService, StatsService } from "./inspectorApi.js";
import { button, type InspectorRow } from "../terrain/inspectorRows.js";
import type { TerrainContext } from "../terrain/plugin.js";
import * as pluginPanels from "./panels.js";
import { RowPainter } from "./rows.js";
import { basePanel, statRows } from "./sections.js";
import { InspectorPlugin, PartNode } from "./terrainEntry.js";

const FOLLOW_MS = 250;
const MOUNTAINS = "M1 16 7 4l4 7 2-3 6 8z";

const PANELS = [basePanel, ...Object.values(pluginPanels)];
export const SECTIONS = PANELS.flatMap(({ sections = [] }) => sections);
const GROUPS = PANELS.flatMap(({ groups = [] }) => groups);

interface Services {
    scene: Scene;
    selection: { selectedEntity: unknown };
    properties: PropertiesService;
    stats: StatsService;
    shell: ShellService;
}

function start(api: InspectorApi, { scene, selection, properties, stats, shell }: Services): IDisposable {
    const lifetime = new AbortController();
    const { signal } = lifetime;
    const painter = new RowPainter(api);
    const terrains = new Set<TerrainSystem>();
    const follow = (): void => {
        const loaded = scene.transformNodes.filter((node) => node instanceof TerrainSystem && node.isLoaded) as TerrainSystem[];
        for (const terrain of terrains) if (!loaded.includes(terrain)) terrain.removePlugin(InspectorPlugin);
        terrains.clear();
        for (const terrain of loaded) {
            terrains.add(terrain);
            terrain.use(InspectorPlugin).showGroups(GROUPS);
        }
    };
    const timer = setInterval(follow, FOLLOW_MS);
    follow();
    const contextOf = (terrain: TerrainSystem | undefined): TerrainContext | undefined =>
        terrain?.findPlugin(InspectorPlugin)?.context;
    const liveTerrains = (): TerrainSystem[] => [...terrains].filter((terrain) => !terrain.isDisposed());
    const current = (): TerrainContext | undefined => {
        const entity = selection.selectedEntity;
        const selected = entity instanceof PartNode ? entity.terrain : entity;
        return contextOf(liveTerrains().find((terrain) => terrain === selected) ?? liveTerrains()[0]);
    };
    const pluginTools = PANELS.flatMap((panel) => panel.createTool?.(scene, current) ?? []);
    const toolRows = (): InspectorRow[] => {
        const context = current();
        if (!context) return [{ kind: "note", label: "This scene has no terrain." }];
        return [
            { kind: "heading", label: context.node.name },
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
                terrains.add(entity);
                return appliesTo(entity.use(InspectorPlugin).context);
            },
            content: [
                {
                    section: title,
                    component: painter.component((terrain: TerrainSystem) => {
                        const context = contextOf(terrain);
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
                    component: painter.component((node: PartNode) => (contextOf(node.terrain) ? node.rows!(signal) : [])),
                },
            ],
        }),
        stats.addSection({ identity: "Terrain", order: -1 }),
        stats.addSectionContent({
            key: "Terrain",
            section: "Terrain",
            component: painter.component(
                () =>
                    liveTerrains().flatMap((terrain): InspectorRow[] => [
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
            for (const part of [...added.reverse(), ...pluginTools]) part.dispose?.();
            for (const terrain of terrains) terrain.removePlugin(InspectorPlugin);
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
            ];
        },
        factory(
            { currentScene: scene }: { currentScene: Scene | null },
            selection: Services["selection"],
            properties: PropertiesService,
            stats: StatsService,
            shell: ShellService,
        ) {
            return scene ? start(getApi(), { scene, selection, properties, stats, shell }) : undefined;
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
