import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { TerrainSystem } from "../terrain/terrainSystem.js";
import { Brush } from "./brush.js";
import type { Kit, PropertiesService, ServiceDefinition, ShellService, StatsService } from "./kit.js";
import { RowPainter, type Row } from "./rows.js";
import { partRows, SECTIONS, statRows } from "./sections.js";
import { PartNode, TerrainEntry } from "./terrainEntry.js";
import { toolRows } from "./toolRows.js";

const FOLLOW_MS = 250;
const MOUNTAINS = "M1 16 7 4l4 7 2-3 6 8z";

/** Keeps an entry for each terrain of a scene that has loaded. */
class Entries extends Map<unknown, TerrainEntry> {
    public follow(scene: Scene | undefined): void {
        const terrains = scene?.transformNodes.filter((node) => node instanceof TerrainSystem && node.isLoaded) ?? [];
        for (const { terrain } of this.values()) {
            if (terrains.includes(terrain)) continue;
            this.get(terrain)!.dispose();
            this.delete(terrain);
        }
        for (const terrain of terrains) if (!this.has(terrain)) this.set(terrain, new TerrainEntry(terrain as TerrainSystem));
        for (const entry of this.values()) entry.update();
    }
}

interface Services {
    scene: Scene;
    selection: { selectedEntity: unknown };
    properties: PropertiesService;
    stats: StatsService;
    shell: ShellService;
}

function start(kit: Kit, { scene, selection, properties, stats, shell }: Services): IDisposable {
    const lifetime = new AbortController();
    const { signal } = lifetime;
    const painter = new RowPainter(kit);
    const entries = new Entries();
    const timer = setInterval(() => entries.follow(scene), FOLLOW_MS);
    entries.follow(scene);
    const living = (): TerrainSystem[] =>
        [...entries.values()].map(({ terrain }) => terrain).filter((terrain) => !terrain.isDisposed());
    const current = (): TerrainSystem | undefined => {
        const selected = selection.selectedEntity;
        return (
            living().find((terrain) => terrain === selected || terrain === (selected as PartNode | null)?.terrain) ?? living()[0]
        );
    };
    const brush = new Brush(scene, current);
    const rowsFor = (entity: TerrainSystem, rowsOf: (entry: TerrainEntry) => Row[]): Row[] =>
        entries.has(entity) && !entity.isDisposed() ? rowsOf(entries.get(entity)!) : [];

    const added = SECTIONS.flatMap(({ title, isCollapsed, suits = () => true, rows }, index) => [
        properties.addSection({ identity: title, order: index - SECTIONS.length, collapseByDefault: isCollapsed }),
        properties.addSectionContent({
            key: title,
            // The Inspector asks only when the selection changes, so a terrain that is still loading gets every section.
            predicate: (entity) => entity instanceof TerrainSystem && (!entity.isLoaded || suits(entity)),
            content: [
                {
                    section: title,
                    component: painter.component((terrain: TerrainSystem) =>
                        rowsFor(terrain, (entry) => (suits(terrain) ? rows(entry, signal) : [])),
                    ),
                },
            ],
        }),
    ]);
    const tools = painter.component(() => toolRows(current(), brush, kit), brush);
    added.push(
        properties.addSection({ identity: "Terrain Part", order: -1 }),
        properties.addSectionContent({
            key: "Terrain Part",
            predicate: (entity) => entity instanceof PartNode && entity.part !== undefined,
            content: [
                {
                    section: "Terrain Part",
                    component: painter.component((node: PartNode) => rowsFor(node.terrain, () => partRows(node, signal))),
                },
            ],
        }),
        stats.addSection({ identity: "Terrain", order: -1 }),
        stats.addSectionContent({
            key: "Terrain",
            section: "Terrain",
            component: painter.component(
                () => living().flatMap((terrain): Row[] => [{ kind: "heading", label: terrain.name }, ...statRows(terrain)]),
                entries,
            ),
        }),
        shell.addSidePane({
            key: "Terrain",
            title: "Terrain Tools",
            icon: () =>
                kit.createElement(
                    "svg",
                    { viewBox: "0 0 20 20", width: "1em", height: "1em", fill: "currentColor" },
                    kit.createElement("path", { d: MOUNTAINS }),
                ),
            horizontalLocation: "right",
            verticalLocation: "top",
            order: 150,
            teachingMoment: false,
            content: () =>
                kit.createElement("div", { style: { padding: "0 12px 12px", overflowY: "auto" } }, kit.createElement(tools, {})),
        }),
    );
    return {
        dispose() {
            clearInterval(timer);
            lifetime.abort();
            for (const part of [...added.reverse(), brush]) part.dispose();
            entries.follow(undefined);
        },
    };
}

/** `kitOf` is not called until the Inspector starts the service. */
export function defineService(kitOf: () => Kit): ServiceDefinition {
    return {
        friendlyName: "Terrain",
        get consumes() {
            const { inspector } = kitOf();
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
            return scene ? start(kitOf(), { scene, selection, properties, stats, shell }) : undefined;
        },
    };
}

/** The Inspector's options, with our service among them once. */
export function withService<Options extends { serviceDefinitions?: object[] }>(
    options: Options | undefined,
    service: ServiceDefinition,
): Options {
    return { ...options, serviceDefinitions: [...new Set([...(options?.serviceDefinitions ?? []), service])] } as Options;
}
