// Compares ingot's Basis Universal transcoder with the one that three.js ships. `./dev compare-basis` runs it.
// Usage: node compare_basis.mjs BENCH_FOLDER WORK_FOLDER [--speed | --results] [DIR...]
//
// It takes the KTX2 files in each DIR, and small ones that it generates into WORK_FOLDER/generated. RGBA8 must be equal
// in every level. Both transcoders' blocks are decoded by the OpenGL driver, and ours must be within 0.5 dB of theirs,
// measured against that RGBA8. The files in DIR are also timed.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const [bench, work, ...rest] = process.argv.slice(2);
const folders = rest.filter((argument) => !argument.startsWith('--'));

// The number of each format in ingot, in three.js and in OpenGL.
const RGBA8 = { name: 'RGBA8', ours: 0x1, theirs: 13 };
const BC1 = { name: 'BC1', ours: 0x2, theirs: 2, gl: 0x83f0 };
const BC7 = { name: 'BC7', ours: 0x10, theirs: 7, gl: 0x8e8c };
const ETC1 = { name: 'ETC1', ours: 0x20, theirs: 0, gl: 0x9274 };
const ETC2 = { name: 'ETC2', ours: 0x40, theirs: 1, gl: 0x9278 };
const ASTC = { name: 'ASTC', ours: 0x80, theirs: 10, gl: 0x93b0 };

async function loadTranscoder() {
    const from = path.join(work, 'node_modules/three/examples/jsm/libs/basis/basis_transcoder');
    const copy = path.resolve(work, 'basis_transcoder.cjs');
    fs.copyFileSync(`${from}.js`, copy);
    const basis = await createRequire(import.meta.url)(copy)({ wasmBinary: fs.readFileSync(`${from}.wasm`) });
    basis.initializeBasis();
    return basis;
}

function randomNumbers(seed) {
    return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8;
}

// Gradients, hard edges, noise, a flat corner and saturated colours. Alpha has a ramp and a cut-out.
function makePixels(width, height, hasAlpha, isGrey) {
    const random = randomNumbers(width * 1000 + height);
    const data = new Uint8ClampedArray(width * height * 4);
    for (let i = 0; i < width * height; i++) {
        const x = i % width, y = Math.floor(i / width), u = x / width, v = y / height;
        const stripe = (x * 3 + y * 5) % 37 < 14 && u > 0.5 ? 110 : 0, noise = v > 0.6 ? random() % 48 : 0;
        let rgb = [300 * u - stripe, 128 + 140 * Math.sin(9 * v + 4 * u) + noise, 255 * v * (1 - u) + stripe];
        if (u < 0.25 && v < 0.25) rgb = [201, 90, 17];
        const alpha = v < 0.5 ? 320 * u - 30 + stripe / 4 : ((x >> 1) + (y >> 2)) % 5 < 2 ? 0 : 255;
        data.set([...(isGrey ? [rgb[1], rgb[1], rgb[1]] : rgb), hasAlpha ? alpha : 255], 4 * i);
    }
    return { width, height, data };
}

// Replaces the blocks of an uncompressed UASTC file by random ones, of each mode and each of its patterns in turn.
function withRandomBlocks(file) {
    // A mode's code and its length, then the place, the length and the number of its patterns.
    const modes = [[0x01, 4], [0x35, 6], [0x1d, 5, 20, 5, 30], [0x03, 5, 20, 4, 11], [0x13, 5, 20, 5, 30], [0x0b, 5],
        [0x1b, 5], [0x07, 5, 20, 5, 19], [0x17, 5], [0x0f, 5, 28, 5, 30], [0x02, 3], [0x00, 2], [0x06, 3], [0x1f, 5],
        [0x0d, 5], [0x05, 7], [0x15, 6, 29, 5, 30], [0x25, 6], [0x09, 4]];
    const bytes = Buffer.from(file), random = randomNumbers(1);
    const start = bytes.readUInt32LE(80), count = bytes.readUInt32LE(88) / 16;
    for (let i = 0; i < count; i++) {
        const at = start + 16 * i, [code, codeBits, place = 0, bits = 0, patterns = 1] = modes[i % modes.length];
        for (let k = 0; k < 16; k++) bytes[at + k] = random() >> 8;
        const put = (head, value, shift, length) => head & ~(((1n << BigInt(length)) - 1n) << BigInt(shift)) | BigInt(value) << BigInt(shift);
        const head = put(bytes.readBigUInt64LE(at), code, 0, codeBits);
        bytes.writeBigUInt64LE(put(head, Math.floor(i / modes.length) % patterns, place, bits), at);
    }
    return bytes;
}

async function generateFiles(folder) {
    if (fs.existsSync(path.join(folder, 'uastc-modes-96x96.ktx2'))) return;
    fs.mkdirSync(folder, { recursive: true });
    const log = console.log;
    console.log = () => {};  // The encoder describes every image.
    const { encodeToKTX2 } = await import(pathToFileURL(path.resolve(work, 'node_modules/ktx2-encoder/dist/node/index.js')));
    const encode = (pixels, options) =>
        encodeToKTX2(new Uint8Array(1), { isKTX2File: true, imageDecoder: async () => pixels, ...options });
    const save = (name, bytes) => fs.writeFileSync(path.join(folder, `${name}.ktx2`), bytes);
    for (const [width, height] of [[1, 1], [5, 3], [2, 39], [70, 50], [257, 129]]) {
        for (const kind of ['rgb', 'rgba', 'grey']) {
            const pixels = makePixels(width, height, kind === 'rgba', kind === 'grey'), size = `${width}x${height}`;
            save(`etc1s-${kind}-${size}`, await encode(pixels, { isUASTC: false, generateMipmap: true, qualityLevel: 160 }));
            save(`uastc-${kind}-${size}`,
                await encode(pixels, { isUASTC: true, generateMipmap: true, needSupercompression: kind === 'rgb' }));
        }
    }
    for (const side of [1024, 96]) {
        const flat = { width: side, height: side, data: new Uint8Array(side * side * 4) };
        const options = { isUASTC: true, generateMipmap: false, needSupercompression: false };
        save(`uastc-modes-${side}x${side}`, withRandomBlocks(await encode(flat, options)));
    }
    console.log = log;
}

function describe(basis, file) {
    const bytes = new Uint8Array(fs.readFileSync(file)), opened = new basis.KTX2File(bytes);
    const facts = opened.isValid() && (opened.isUASTC() || opened.isETC1S()) && {
        file, bytes, width: opened.getWidth(), height: opened.getHeight(), hasAlpha: Boolean(opened.getHasAlpha()),
        encoding: opened.isUASTC() ? 'UASTC' : 'ETC1S',
    };
    opened.close();
    opened.delete();
    return facts;
}

function targetsOf(image) {
    return image.encoding === 'UASTC' ? [RGBA8, ASTC, BC7] : image.hasAlpha ? [RGBA8, ETC2, BC7] : [RGBA8, ETC1, ETC2, BC1, BC7];
}

// The time leaves out copying the file in, and allocating the output.
function transcodeTheirs(basis, image, target) {
    const opened = new basis.KTX2File(image.bytes);
    const levels = Array.from({ length: opened.getLevels() },
        (_, level) => new Uint8Array(opened.getImageTranscodedSizeInBytes(level, 0, 0, target.theirs)).fill(1));
    const start = performance.now();
    const isDone = opened.startTranscoding() &&
        levels.every((out, level) => opened.transcodeImage(out, level, 0, 0, target.theirs, 0, -1, -1));
    const time = performance.now() - start;
    opened.close();
    opened.delete();
    if (!isDone) throw new Error(`three.js refused ${image.file}`);
    return { levels, time };
}

function transcodeOurs(image, target, ...more) {
    return Number(execFileSync(path.join(bench, 'bench_transcode'), [image.file, target.ours, ...more].map(String)));
}

function decibels(image, target, blocks, exact) {
    const decoded = execFileSync(path.join(bench, 'bench_decode_blocks'), [target.gl, image.width, image.height].map(String),
        { input: blocks, maxBuffer: 1 << 30 });
    let sum = 0;
    for (let i = 0; i < exact.length; i++) sum += (decoded[i] - exact[i]) ** 2;
    return 10 * Math.log10(255 * 255 * exact.length / sum);
}

// What the tests hold for each of their files.
function fnv1a(bytes) {
    return bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619) >>> 0, 2166136261);
}

function compareResults(basis, image) {
    const output = path.join(work, 'levels'), exact = transcodeTheirs(basis, image, RGBA8).levels;
    const cells = targetsOf(image).map((target) => {
        transcodeOurs(image, target, 1, output);
        const ours = fs.readFileSync(output);
        if (target === RGBA8) {
            const isEqual = ours.equals(Buffer.concat(exact));
            if (!isEqual) process.exitCode = 1;
            return `RGBA8 ${isEqual ? 'equal' : 'DIFFERS'} ${fnv1a(Buffer.concat(exact)).toString(16).padStart(8, '0')}`;
        }
        const [theirs] = transcodeTheirs(basis, image, target).levels;
        const [mine, other] = [ours.subarray(0, theirs.length), theirs].map((blocks) => decibels(image, target, blocks, exact[0]));
        const isClose = mine >= other - 0.5, show = (value) => Number.isFinite(value) ? value.toFixed(2) : 'exact';
        if (!isClose) process.exitCode = 1;
        return `${target.name} ${show(mine)}/${show(other)}${isClose ? '' : ' WORSE'}`;
    });
    console.log(`${path.basename(image.file).padEnd(32)} ${cells.join('  ')}`);
}

function compareSpeed(basis, images) {
    const rows = new Map();
    for (const image of images) {
        // A small image needs more runs, for WebAssembly to be fully compiled and for the caches to fill.
        const runs = Math.min(Math.ceil(4 + 2 ** 20 / (image.width * image.height)), 100);
        for (const target of targetsOf(image)) {
            const theirs = Math.min(...Array.from({ length: runs }, () => transcodeTheirs(basis, image, target).time));
            const ours = transcodeOurs(image, target, runs), key = `${image.encoding} to ${target.name}`;
            const row = rows.get(key) ?? { files: 0, ours: 0, theirs: 0, least: Infinity };
            rows.set(key, { files: row.files + 1, ours: row.ours + ours, theirs: row.theirs + theirs, least: Math.min(row.least, theirs / ours) });
        }
    }
    console.log('\n| Transcode | Files | ingot, ms | three.js, ms | Ratio | On the worst file |\n|---|--:|--:|--:|--:|--:|');
    for (const [key, { files, ours, theirs, least }] of rows) {
        console.log(`| ${key} | ${files} | ${[ours, theirs, theirs / ours, least].map((value) => value.toFixed(1)).join(' | ')} |`);
    }
}

const basis = await loadTranscoder();
const imagesIn = (folder) => fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ktx2')).sort()
    .map((name) => describe(basis, path.join(folder, name))).filter(Boolean);
const given = folders.flatMap(imagesIn);
if (!rest.includes('--speed')) {
    await generateFiles(path.join(work, 'generated'));
    console.log("Each block format's first level in dB against RGBA8: ingot/three.js");
    for (const image of [...given, ...imagesIn(path.join(work, 'generated'))]) compareResults(basis, image);
}
if (!rest.includes('--results') && given.length > 0) compareSpeed(basis, given);
