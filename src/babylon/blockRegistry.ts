// Tells Babylon's parser and its Node Material Editor about our blocks.
import { editableInPropertyPage, PropertyTypeForEdition } from "@babylonjs/core/Decorators/nodeDecorator.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { MetadataSymbol } from "@babylonjs/core/Misc/decorators.functions.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";

type BlockClass = { new (): NodeMaterialBlock; prototype: NodeMaterialBlock };

/** Lets Babylon create a block from a saved graph. */
export function registerBlock(block: BlockClass): void {
    RegisterClass(`BABYLON.${block.prototype.getClassName()}`, block);
}

/** Shows a block's property as a drop-down list in the editor. The property holds an index into `choices`. */
export function addEditorList(block: BlockClass, name: string, title: string, choices: readonly string[]): void {
    const metadata = Object.create(Reflect.get(block, MetadataSymbol) ?? null) as DecoratorMetadataObject;
    const decorate = editableInPropertyPage(title, PropertyTypeForEdition.List, "ADVANCED", {
        notifiers: { update: true, rebuild: true },
        options: choices.map((label, value) => ({ label, value })),
    });
    // Decorator syntax would tie users' builds to one flavour of decorators.
    decorate(undefined, { name, metadata });
    Object.defineProperty(block, MetadataSymbol, { value: metadata });
}
