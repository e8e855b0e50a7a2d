// Hands the pointer, the keys and each frame to the feature that is being laid, or else to the one that is selected.
import "@babylonjs/core/Culling/ray.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Subscriptions } from "../../babylon/subscriptions.js";
import { viewerOf } from "../../scene/viewer.js";
import type { OpenTerrains } from "../openTerrains.js";
import type { Shortcut } from "../shortcuts.js";
import { Draft, type DraftSettings } from "./draft.js";
import { FeatureEditor } from "./featureEditor.js";
import { Gizmos } from "./gizmos.js";
import { FeatureItem, type ItemList } from "./items.js";
import { Notice } from "./notice.js";
import { Overlay } from "./overlay.js";
import { pickFeature } from "./pickFeature.js";
import { Pointer } from "./pointer.js";
import { ScreenView } from "./screenView.js";
import type { Kind } from "./shapes.js";
import { ShownGround } from "./shownGround.js";

/** A click this many pixels beside a road or a river still selects it. */
const PICKING_SLACK = 5;

/** What the feature tools need of the rest of the Inspector. */
export interface ToolsHost {
    readonly scene: Scene;
    readonly items: ItemList;
    readonly terrains: OpenTerrains;
    select(item: FeatureItem | null): void;
    isBrushOn(): boolean;
    turnBrushOff(): void;
}

export class FeatureTools {
    public readonly settings: DraftSettings = { areaName: "area", stampWidth: 200, stampHeight: 40 };
    private readonly _subscriptions = new Subscriptions();
    private readonly _pointer: Pointer;
    private readonly _notice: Notice;
    private _draft: Draft | undefined;
    private _editor: FeatureEditor | undefined;
    /** They are made when there is first something to show. */
    private _visuals: { overlay: Overlay; gizmos: Gizmos } | undefined;

    public constructor(private readonly _host: ToolsHost) {
        this._notice = new Notice(_host.scene.getEngine().getInputElement());
        this._pointer = new Pointer(_host.scene, {
            onPress: (isDouble, hasShift) => this._onPress(isDouble, hasShift),
            onDrag: () => this._aim((ray) => this._activeEditor?.drag(ray)),
            onRelease: () => void this._editor?.releaseAsync(),
            onClick: (isDouble) => this._onClick(isDouble),
            onHover: () => this._onHover(),
        });
        this._subscriptions.add(_host.scene.onAfterRenderObservable, () => this._render());
    }

    /** The feature that is being laid. A brush, or a change of terrain, ends it. */
    public get draft(): Draft | undefined {
        if (this._host.isBrushOn() || this._draft?.ground.context !== this._host.terrains.current) this._draft = undefined;
        return this._draft;
    }

    public get isDragging(): boolean {
        return this._activeEditor?.isDragging ?? false;
    }

    /** With no kind, it stops laying. */
    public startLaying(kind: Kind | undefined): void {
        const context = this._host.terrains.current;
        this._draft = kind && context && new Draft(kind, new ShownGround(context), this.settings);
        if (this._draft) this._host.turnBrushOff();
    }

    public async finishLayingAsync(): Promise<void> {
        const { draft } = this;
        const feature = await draft?.addAsync();
        if (!feature || draft !== this.draft) return;
        this._draft = undefined;
        this._host.select(this._host.items.itemOf(draft!.ground.context.node, feature));
    }

    /** Call it when the Inspector's selection changes. Selecting a feature puts the other tools away. */
    public followSelection(item: unknown): void {
        this._visuals?.gizmos.show(undefined);
        this._editor?.dispose();
        this._editor = undefined;
        if (!(item instanceof FeatureItem) || item.terrain.isDisposed()) return;
        this._editor = new FeatureEditor(item, new ShownGround(this._host.terrains.open(item.terrain)));
        this._draft = undefined;
        this._host.turnBrushOff();
    }

    /** Returns whether the key was used. */
    public onShortcut(shortcut: Shortcut, isRepeat: boolean): boolean {
        const { draft } = this;
        if (draft) return this._onLayingShortcut(draft, shortcut);
        const editor = this._activeEditor;
        if (!editor) return false;
        const { item } = editor;
        if (!editor.isDragging) item.refusal = "";
        if (editor.isDragging) {
            if (shortcut !== "cancel") return true;
            void editor.releaseAsync(true);
            this._visuals?.gizmos.release();
        } else if (shortcut === "cancel") {
            if (item.selectedPoint === undefined) this._host.select(null);
            item.selectedPoint = undefined;
        } else if (shortcut === "delete" || shortcut === "back") {
            this._host.terrains.choose(item.terrain);
            // A Mac's delete key is Backspace.
            if (!isRepeat) void item.deleteSelectedAsync();
        } else {
            return false;
        }
        return true;
    }

    public dispose(): void {
        this._subscriptions.dispose();
        this._pointer.dispose();
        this._notice.dispose();
        this._draft = undefined;
        this._visuals?.gizmos.dispose();
        this._visuals?.overlay.dispose();
        this._editor?.dispose();
    }

    private get _activeEditor(): FeatureEditor | undefined {
        const item = this._editor?.item;
        if (!item || item.terrain.isDisposed() || item.feature.isRemoved || !item.terrain.isEnabled()) return undefined;
        return this.draft || this._host.isBrushOn() ? undefined : this._editor;
    }

    private get _shown(): Draft | FeatureEditor | undefined {
        return this.draft ?? this._activeEditor;
    }

    private _onLayingShortcut(draft: Draft, shortcut: Shortcut): boolean {
        if (shortcut === "finish") void this.finishLayingAsync();
        else if (shortcut === "cancel") this._draft = undefined;
        else return shortcut !== "redo" && draft.takeBack();
        return true;
    }

    /** Calls `use` with the pointer's ray, through the camera that sees a terrain. */
    private _aim<Result>(use: (ray: Ray, view: ScreenView) => Result, context = this._shown?.ground.context): Result | undefined {
        const camera = context && viewerOf(context.node);
        const { position } = this._pointer;
        if (!camera || !position) return undefined;
        return use(this._host.scene.createPickingRay(position.x, position.y, null, camera), new ScreenView(camera));
    }

    private _onHover(): void {
        const { draft } = this;
        const editor = this._activeEditor;
        if (draft) this._aim((ray) => draft.hover(ray));
        else if (editor) this._aim((ray, view) => editor.hover(ray, view, this._visuals?.gizmos.isHovered ?? false));
    }

    private _onPress(isDouble: boolean, hasShift: boolean): boolean {
        const editor = this._activeEditor;
        if (!editor) return false;
        const press = (ray: Ray, view: ScreenView): boolean => {
            const handle = editor.hover(ray, view, this._visuals?.gizmos.isHovered ?? false);
            if (!handle) return false;
            // Undo must then act on this terrain.
            this._host.terrains.choose(editor.item.terrain);
            // The first half of a double click may have selected the feature, and the second is not meant to add a point.
            if (!(isDouble && handle.role === "new")) editor.press(handle, ray, hasShift);
            return true;
        };
        return this._aim(press) ?? false;
    }

    private _onGizmoPress(): void {
        const editor = this._activeEditor;
        if (!editor) return;
        this._host.terrains.choose(editor.item.terrain);
        editor.pressGizmo();
    }

    private _onClick(isDouble: boolean): boolean {
        const { draft } = this;
        if (!draft) this._selectUnderPointer();
        else if (this._aim((ray, view) => draft.click(ray, view, isDouble))) void this.finishLayingAsync();
        return draft !== undefined;
    }

    /** Selects the feature on the nearest ground under the pointer. A click on no feature lets go of the selected one. */
    private _selectUnderPointer(): void {
        if (this._host.isBrushOn() || this.isDragging) return;
        let nearest: { distance: number; item: FeatureItem | undefined } | undefined;
        for (const terrain of this._host.terrains.all) {
            const context = this._host.terrains.contextOf(terrain)!;
            if (!terrain.isEnabled() || terrain.features.length === 0) continue;
            this._aim((ray, view) => {
                const ground = new ShownGround(context);
                const point = ground.raycast(ray);
                const distance = point?.subtract(ray.origin).length() ?? Infinity;
                if (!point || distance > (nearest?.distance ?? Infinity)) return;
                const feature = pickFeature(ground, point, PICKING_SLACK * view.metresPerPixelAt(point));
                nearest = { distance, item: feature && this._host.items.itemOf(terrain, feature) };
            }, context);
        }
        const item = nearest?.item;
        if (item) item.selectedPoint = undefined;
        if (item || this._editor) this._host.select(item ?? null);
    }

    private _render(): void {
        const editor = this._activeEditor;
        const shown = this._shown;
        this._notice.show(this.draft?.refusal ?? editor?.item.refusal ?? "");
        const camera = shown && viewerOf(shown.ground.context.node);
        if (!camera) return this._visuals?.gizmos.show(undefined);
        const view = new ScreenView(camera);
        this._visuals ??= this._createVisuals();
        this._visuals.gizmos.show(editor?.gizmoPlaceFor(view));
        this._visuals.overlay.render(shown.drawingFor(view), view);
    }

    private _createVisuals(): { overlay: Overlay; gizmos: Gizmos } {
        const overlay = new Overlay(this._host.scene);
        this._pointer.goFirst();
        const gizmos = new Gizmos(overlay.layer, {
            onStart: () => this._onGizmoPress(),
            onMove: (move) => this._activeEditor?.dragGizmo(move),
            onEnd: () => void this._editor?.releaseAsync(),
        });
        return { overlay, gizmos };
    }
}
