// Lists each terrain's features beneath it in the Scene Explorer. They are not nodes of the scene.
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { IDisposable } from "@babylonjs/core/scene.js";
import { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { IconName, Icons } from "../icons.js";
import type { ExplorerCommand, ExplorerNode, ExplorerService } from "../inspectorApi.js";
import type { OpenTerrains } from "../openTerrains.js";
import { FeatureItem, ListItem, type ItemList } from "./items.js";

/** Each gives an entry's new place in the list, from its present one and the last. */
const MOVES: [label: string, icon: IconName, placeFor: (place: number, last: number) => number][] = [
    ["Move to Start", "top", () => 0],
    ["Move Earlier", "up", (place) => Math.max(place - 1, 0)],
    ["Move Later", "down", (place, last) => Math.min(place + 1, last)],
    ["Move to End", "bottom", (_place, last) => last],
];

export class ExplorerList {
    private readonly _onChanged = new Observable<void>();
    private readonly _added: IDisposable[];
    /** What the Explorer was last told of, as text. */
    private _shown = "";

    public constructor(
        explorer: ExplorerService,
        private readonly _icons: Icons,
        private readonly _items: ItemList,
        private readonly _terrains: OpenTerrains,
    ) {
        const addCommand = <Item>(
            type: abstract new (...args: never[]) => Item,
            getCommand: (item: Item) => ExplorerCommand,
        ): IDisposable => explorer.addItemCommand({ predicate: (entity) => entity instanceof type, getCommand });
        this._added = [
            explorer.addNodeProvider({
                predicate: (parent) => parent instanceof TerrainSystem,
                getNodes: (terrain: TerrainSystem) => [this._groupOf(terrain)],
                onChanged: this._onChanged,
            }),
            addCommand(FeatureItem, (item) => this._hideCommand(item)),
            ...MOVES.map(([displayName, icon, placeFor]) =>
                addCommand(ListItem, (item) => ({
                    type: "action",
                    mode: "contextMenu",
                    displayName,
                    icon: _icons[icon],
                    execute: () => this._move(item, (items) => placeFor(items.indexOf(item), items.length - 1)),
                })),
            ),
            addCommand(FeatureItem, (item) => ({
                type: "action",
                mode: "contextMenu",
                displayName: "Remove",
                icon: _icons.remove,
                hotKey: { keyCode: "Delete" },
                execute: () => this._follow(item, item.removeAsync()),
            })),
        ];
    }

    /** Has the Explorer build its tree again, if anything that it shows has changed. */
    public refresh(): void {
        const describe = (item: ListItem): unknown[] => [
            item instanceof FeatureItem && [item.feature.id, item.isHidden],
            item.label,
            item.warnings,
        ];
        const shown = JSON.stringify(this._terrains.all.map((terrain) => this._items.itemsOf(terrain).map(describe)));
        if (shown === this._shown) return;
        this._shown = shown;
        this._onChanged.notifyObservers();
    }

    public dispose(): void {
        for (const part of this._added) part.dispose();
    }

    private _groupOf(terrain: TerrainSystem): ExplorerNode {
        return {
            id: "features",
            kind: "group",
            getDisplayInfo: () => ({ name: "Features" }),
            getChildren: () => this._items.itemsOf(terrain).map((item) => this._nodeOf(item)),
            // An entry takes the place of the one that it is dropped on. On the group itself, it goes to the start.
            dragDropConfig: {
                canDrag: () => true,
                canDrop: (item, target) =>
                    !target || (target instanceof ListItem && target.terrain === terrain && target !== item),
                onDrop: (item, target) => this._move(item as ListItem, (items) => Math.max(items.indexOf(target as ListItem), 0)),
            },
        };
    }

    private _nodeOf(item: ListItem): ExplorerNode {
        const feature = item instanceof FeatureItem ? item.feature : undefined;
        return {
            id: feature ? `feature ${feature.id}` : "sculpting",
            kind: "item",
            entity: item,
            icon: this._icons[feature?.kind ?? "sculpting"],
            // The Explorer shows a validation error as a warning sign, with the text in its tooltip.
            getDisplayInfo: () => ({ name: item.label, validationError: item.warnings.join(" ") || undefined }),
        };
    }

    private _hideCommand(item: FeatureItem): ExplorerCommand {
        const icons = this._icons;
        const setHidden = (isHidden: boolean): void => this._follow(item, item.updateAsync({ isEnabled: !isHidden }));
        return {
            type: "toggle",
            hotKey: { keyCode: "Space", control: true },
            onChange: this._onChanged,
            get displayName() {
                return item.isHidden ? "Show Feature" : "Hide Feature";
            },
            get icon() {
                return item.isHidden ? icons.hidden : icons.shown;
            },
            get isEnabled() {
                return item.isHidden;
            },
            set isEnabled(isHidden) {
                setHidden(isHidden);
            },
        };
    }

    private _move(item: ListItem, placeIn: (items: ListItem[]) => number): void {
        const items = this._items.itemsOf(item.terrain);
        const place = placeIn(items);
        if (place === items.indexOf(item)) return;
        const moving = item.tryAsync(() => item.moveAsync(place));
        this._follow(item, moving);
    }

    private _follow(item: ListItem, change: Promise<void>): void {
        // Undo must then act on this terrain.
        this._terrains.choose(item.terrain);
        void change.then(() => this.refresh());
    }
}
