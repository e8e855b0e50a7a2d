import { expect, test } from "@jest/globals";
import draco from "draco3dgltf";
import { readDracoSizes } from "../../src/cli/dracoHeader.js";

const library = await draco.createEncoderModule();

/** A fan of 200 triangles, from Draco's own encoder. */
function encode(method, hasMetadata) {
    const [builder, mesh, encoder, result] = ["MeshBuilder", "Mesh", "Encoder", "DracoInt8Array"].map(
        (name) => new library[name](),
    );
    const corners = Uint32Array.from({ length: 600 }, (_, at) => (at % 3 ? Math.floor(at / 3) + (at % 3) : 0));
    builder.AddFacesToMesh(mesh, 200, corners);
    const positions = Float32Array.from({ length: 3 * 202 }, (_, at) => at);
    const attribute = builder.AddFloatAttribute(mesh, library.POSITION, 202, 3, positions);
    if (hasMetadata) {
        const metadata = new library.Metadata();
        new library.MetadataBuilder().AddStringEntry(metadata, "name", "long ".repeat(60));
        builder.AddMetadataToMesh(mesh, metadata);
        builder.SetMetadataForAttribute(mesh, attribute, metadata);
    }
    encoder.SetEncodingMethod(library[method]);
    return Uint8Array.from({ length: encoder.EncodeMeshToDracoBuffer(mesh, result) }, (_, at) => result.GetValue(at));
}

test.each(["MESH_SEQUENTIAL_ENCODING", "MESH_EDGEBREAKER_ENCODING"])(
    "the sizes of %s are read, behind metadata too",
    (method) => {
        const [plain, named] = [false, true].map((hasMetadata) => encode(method, hasMetadata));
        expect(named.length).toBeGreaterThan(plain.length + 600);
        for (const bytes of [plain, named]) expect(readDracoSizes(bytes)).toEqual({ triangles: 200, vertices: 202 });
        expect(() => readDracoSizes(named.subarray(0, 100))).toThrow(/ends in its header/);
        expect(() => readDracoSizes(plain.subarray(1))).toThrow(/no mesh/);
    },
);
