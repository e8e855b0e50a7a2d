// Works out on the CPU which pages the shader will ask for, so that nothing is read back from the GPU.
import type { Point } from "../core/point.js";
import { ALL_PLANES, OUTSIDE } from "../core/tree/frustum.js";
import { ORDINARY_LENS } from "../core/tree/selection.js";
import type { View } from "../core/tree/view.js";
import { CACHE_LEVEL_SLACK, CACHE_PAGE_TEXELS, CACHE_TOP_LEVEL } from "../material/blocks/cacheReads.js";
import { pageMetres } from "./cachePage.js";
import type { ChunkPlan } from "./chunkPlan.js";
import { STEEPEST_SLOPE, type GroundPatch } from "./groundPatch.js";

/** Where a frustum's near plane starts among its numbers. That plane faces the way that the camera looks. */
const NEAR_PLANE = 20;
/** A level is read alone until the ideal texel is this share of its own. */
const FINEST_SHARE = 2 ** -CACHE_LEVEL_SLACK;

/** Walks down a chunk's patches until their texels are as fine as a camera's pixels. It errs towards finer pages. */
export class PageChooser {
    public anisotropy = 1;
    public nearRange = 0;
    /** With several cameras, a patch that one has no use for may be another's. */
    public dropsUnused = true;

    public constructor(private readonly _scale: Point) {}

    /**
     * Adds the pages that a view needs, from `patch` down. `planeMask` names the frustum's planes that are still to be tested, and
     * `parent` is the index in `plan` of the page above.
     */
    public choose(patch: GroundPatch, view: View, plan: ChunkPlan, planeMask = ALL_PLANES, parent = -1): void {
        const { box, planes, level } = patch;
        const scale = this._scale;
        const mask = view.frustum.classify(box, planeMask);
        const gapX = Math.max(box.minX - view.x, 0, view.x - box.maxX) * scale.x;
        const gapY = Math.max(box.minY - view.y, 0, view.y - box.maxY) * scale.y;
        const gapZ = Math.max(box.minZ - view.z, 0, view.z - box.maxZ) * scale.z;
        const distance = Math.max(Math.sqrt(gapX * gapX + gapY * gapY + gapZ * gapZ), view.near);
        const zoom = Math.min((ORDINARY_LENS * view.height) / view.focalLength, 1);
        if (mask === OUTSIDE) return this._dropChildren(patch);
        if (!view.isOrthographic && distance * zoom > this.nearRange) {
            // No soil shows here, but the shader that only reads the cache would project the grain from above.
            if (patch.hasSteep) plan.livePixels++;
            return this._dropChildren(patch);
        }

        // On a slope, a pixel covers less ground as seen from above.
        const slopeX = Math.min((Math.max(-planes.minX, planes.maxX) * scale.y) / scale.x, STEEPEST_SLOPE);
        const slopeZ = Math.min((Math.max(-planes.minZ, planes.maxZ) * scale.y) / scale.z, STEEPEST_SLOPE);
        let texel = 1 / (view.focalLength * Math.sqrt(1 + slopeX * slopeX + slopeZ * slopeZ));
        let pixels = (box.maxX - box.minX) * scale.x * (box.maxZ - box.minZ) * scale.z * view.focalLength ** 2;
        if (!view.isOrthographic) {
            const depth = Math.max(this._depthOf(patch, view), (distance * view.focalLength) / view.pixelsPerMetre);
            const clearance = Math.max(clearanceOver(patch, view) * scale.y, 1e-9);
            // At a grazing angle a pixel is long, and the filter reads coarser texels once it has too few reads to span it.
            const grazing = (depth * Math.max(depth, distance)) / (view.focalLength * clearance * this.anisotropy);
            texel = Math.max(texel * depth * Math.min(depth / distance, 1), grazing);
            pixels *= clearance / (depth + pageMetres(level) / 2) ** 3;
        }

        const finest = (FINEST_SHARE * pageMetres(level)) / CACHE_PAGE_TEXELS;
        const isRead = patch.hasGentle && (texel < 2 * finest || level === CACHE_TOP_LEVEL);
        const owner = isRead ? plan.patches.length : parent;
        if (isRead) {
            plan.patches.push(patch);
            plan.pixels.push(0);
        }
        if (isRead && texel < finest && level > 0) {
            patch.children ??= patch.split();
            const { children } = patch;
            for (let index = 0; index < children.length; index++) this.choose(children[index], view, plan, mask, owner);
            return;
        }
        this._dropChildren(patch);
        plan.allPixels += pixels;
        if (texel < finest || patch.hasSteep) plan.livePixels += pixels;
        else plan.pixels[owner] += pixels;
    }

    private _dropChildren(patch: GroundPatch): void {
        if (this.dropsUnused) patch.children = undefined;
    }

    /** World metres from the camera to the patch's nearest corner, along the way that the camera looks. */
    private _depthOf({ box }: GroundPatch, view: View): number {
        const scale = this._scale;
        const x = view.frustum.planes[NEAR_PLANE];
        const y = view.frustum.planes[NEAR_PLANE + 1];
        const z = view.frustum.planes[NEAR_PLANE + 2];
        const along =
            x * ((x > 0 ? box.minX : box.maxX) - view.x) +
            y * ((y > 0 ? box.minY : box.maxY) - view.y) +
            z * ((z > 0 ? box.minZ : box.maxZ) - view.z);
        return along / Math.sqrt((x / scale.x) ** 2 + (y / scale.y) ** 2 + (z / scale.z) ** 2);
    }
}

/** The most by which the eye can be above the plane of one of the patch's triangles. Below 0, they all face away. */
function clearanceOver({ box, planes }: GroundPatch, eye: Point): number {
    const x = eye.x - (box.minX + box.maxX) / 2;
    const z = eye.z - (box.minZ + box.maxZ) / 2;
    return eye.y - planes.minY - x * (x > 0 ? planes.minX : planes.maxX) - z * (z > 0 ? planes.minZ : planes.maxZ);
}
