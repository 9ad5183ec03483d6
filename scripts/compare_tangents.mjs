#!/usr/bin/env node
// Compares ingot's tangents with those of the npm package mikktspace, on every UV set of every triangle primitive.
//
//     npm install --prefix build/mikktspace mikktspace@1.1.1
//     node scripts/compare_tangents.mjs build/ingot build/mikktspace FILE_OR_FOLDER...
//
// Exits 1 unless, in each file, 99.9% of the corners that are not degenerate agree in sign and to 0.1 degree.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const MAX_ANGLE = (0.1 * Math.PI) / 180;
const REQUIRED_SHARE = 0.999;

const [program, prefix, ...paths] = process.argv.slice(2);
if (paths.length === 0) {
    console.error("usage: compare_tangents.mjs INGOT NPM_PREFIX FILE_OR_FOLDER...");
    process.exit(2);
}
const { generateTangents } = createRequire(resolve(prefix, "index.js"))("mikktspace");

function modelsUnder(path) {
    if (!statSync(path).isDirectory()) return [path];
    const names = readdirSync(path, { recursive: true }).filter((name) => /\.(gltf|glb|vrm)$/i.test(name));
    return names.sort().map((name) => join(path, name));
}

// The primitives of a file. Null if ingot refuses it, which is for other checks to judge.
function dump(file, ...options) {
    const run = spawnSync(program, ["dump", file, "--skip-images", ...options], { maxBuffer: 2 ** 29 });
    if (run.status === 1) return null;
    if (run.status !== 0) throw new Error(`${program} dump ${file}: ${run.error ?? run.signal ?? run.stderr}`);
    return JSON.parse(run.stdout).meshes.flatMap((mesh) => mesh.primitives);
}

const values = (primitive, name) => primitive.attributes.find((attribute) => attribute.name === name)?.data;

function surfacesOf(primitive) {
    if (primitive.topology !== "triangles") return [];
    const [positions, normals] = [values(primitive, "POSITION"), values(primitive, "NORMAL")];
    const sets = primitive.attributes.filter((attribute) => attribute.name.startsWith("TEXCOORD_"));
    return sets.map((set) => ({ indices: primitive.indices, positions, normals, uvs: set.data }));
}

// A file with these surfaces and nothing else, so that tangents are generated even where the original had its own.
function writeBare(folder, surfaces) {
    const [chunks, bufferViews, accessors] = [[], [], []];
    let byteOffset = 0;
    function add(array, type, width) {
        const componentType = array instanceof Float32Array ? 5126 : 5125;
        chunks.push(Buffer.from(array.buffer));
        bufferViews.push({ buffer: 0, byteOffset, byteLength: array.byteLength });
        byteOffset += array.byteLength;
        return accessors.push({ bufferView: accessors.length, componentType, type, count: array.length / width }) - 1;
    }
    const primitives = surfaces.map((surface) => ({
        indices: add(Uint32Array.from(surface.indices), "SCALAR", 1),
        attributes: {
            POSITION: add(Float32Array.from(surface.positions), "VEC3", 3),
            NORMAL: add(Float32Array.from(surface.normals), "VEC3", 3),
            TEXCOORD_0: add(Float32Array.from(surface.uvs), "VEC2", 2),
        },
    }));
    const buffers = [{ uri: "bare.bin", byteLength: byteOffset }];
    const document = { asset: { version: "2.0" }, buffers, bufferViews, accessors, meshes: [{ primitives }] };
    writeFileSync(join(folder, "bare.bin"), Buffer.concat(chunks));
    writeFileSync(join(folder, "bare.gltf"), JSON.stringify(document));
    return join(folder, "bare.gltf");
}

function unindexed(primitive, name, width) {
    const data = values(primitive, name);
    const corners = new Float32Array(primitive.indices.length * width);
    return corners.map((_, i) => data[primitive.indices[Math.floor(i / width)] * width + (i % width)]);
}

const element = (array, index, width) => Array.from(array.subarray(index * width, (index + 1) * width));
const subtract = (a, b) => a.map((value, i) => value - b[i]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

// The edges from a triangle's first corner.
function edges(array, first, width) {
    return [1, 2].map((i) => subtract(element(array, first + i, width), element(array, first, width)));
}

// Degenerate: no area in space or in the texture, or a corner to which the reference gives no direction.
function compare(primitive, tally) {
    const [positions, uvs] = [unindexed(primitive, "POSITION", 3), unindexed(primitive, "TEXCOORD_0", 2)];
    const ours = unindexed(primitive, "TANGENT", 4);
    const theirs = generateTangents(positions, unindexed(primitive, "NORMAL", 3), uvs);
    for (let first = 0; first < primitive.indices.length; first += 3) {
        const [s, t] = edges(uvs, first, 2);
        if (s[0] * t[1] === s[1] * t[0] || Math.hypot(...cross(...edges(positions, first, 3))) === 0) continue;
        for (let corner = first; corner < first + 3; corner++) {
            const [a, b] = [element(ours, corner, 4), element(theirs, corner, 4)];
            if (!(dot(b, b) > 0.5)) continue;
            tally.corners++;
            // The reference has V running upwards, so its sign is the opposite of glTF's.
            if (a[3] === -b[3] && Math.atan2(Math.hypot(...cross(a, b)), dot(a, b)) <= MAX_ANGLE) tally.agreeing++;
        }
    }
}

const folder = mkdtempSync(join(tmpdir(), "tangents-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const total = { files: 0, corners: 0, agreeing: 0, failed: 0, refused: 0 };
for (const path of paths) {
    for (const file of modelsUnder(path)) {
        const primitives = dump(file, "--tangents", "never", ...(file === path ? [] : ["--root", path]));
        if (!primitives) total.refused++;
        const surfaces = (primitives ?? []).flatMap(surfacesOf);
        if (surfaces.length === 0) continue;
        const tally = { corners: 0, agreeing: 0 };
        for (const primitive of dump(writeBare(folder, surfaces), "--tangents", "always")) compare(primitive, tally);
        const passed = tally.agreeing >= REQUIRED_SHARE * tally.corners;
        if (tally.agreeing < tally.corners) {
            console.log(`${passed ? "ok  " : "FAIL"} ${file}: ${tally.agreeing} of ${tally.corners} corners agree`);
        }
        total.files++;
        total.failed += passed ? 0 : 1;
        total.corners += tally.corners;
        total.agreeing += tally.agreeing;
    }
}
console.log(
    `${total.agreeing} of ${total.corners} corners agree in ${total.files} files; ` +
        `${total.failed} files fail, ${total.refused} did not load`,
);
process.exitCode = total.failed === 0 && total.corners > 0 ? 0 : 1;
