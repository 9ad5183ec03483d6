// Compares `ingot render` with three.js on the Khronos samples of cases.json, from the same camera.
// Usage: node compare.mjs INGOT SAMPLES OUT [PATTERN [OPTION...]]. Both sides' pictures are left in OUT.
// With options, such as --ship, three.js draws what `ingot export` makes of each sample with them.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {PNG} from 'pngjs';
import {makePanorama} from './panorama.mjs';
import {openReference} from './reference.mjs';

const SIZE = 384;
const FOV = 40;
const LEAST_OVERLAP = 0.98;
const MOST_DIFFERENCE = 3;
const MOST_SHADED_DIFFERENCE = 6;  // The two approximate the same lighting in different ways.

const here = path.dirname(fileURLToPath(import.meta.url));
const read = (name) => fs.readFileSync(path.join(here, name), 'utf8');
const [ingot, samples, out, pattern = '', ...exportOptions] = process.argv.slice(2);

// The file for three.js, below `drawnFolder`.
const drawnFolder = exportOptions.length ? path.join(out ?? '', 'exported') : samples;
function fileToDraw(job) {
    if (!exportOptions.length) return job.file;
    execFileSync(ingot, ['export', path.join(samples, job.file), '-o', path.join(drawnFolder, `${job.file}.glb`),
        ...exportOptions], {stdio: 'pipe', encoding: 'utf8'});
    return `${job.file}.glb`;
}

// References are kept for as long as all that they depend on stays the same.
async function drawReferences(jobs) {
    let reference;
    for (const job of jobs) {
        const file = fileToDraw(job);
        const key = createHash('sha256').update(['package.json', 'page.html', 'panorama.mjs'].map(read).join(''))
            .update(JSON.stringify(job))
            .update(fs.readFileSync(path.join(drawnFolder, file))).digest('hex').slice(0, 16);
        const cached = path.join(out, 'cache', `${key}.json`);
        if (!fs.existsSync(cached)) {
            reference ??= await openReference(here, drawnFolder, out);
            fs.writeFileSync(cached, JSON.stringify(await reference.draw({...job, file})));
        }
        job.reference = JSON.parse(fs.readFileSync(cached, 'utf8'));
    }
    await reference?.close();
}

// The silhouettes' intersection over union, and the mean difference of a channel where both are drawn.
function measure(ours, theirs) {
    let both = 0, either = 0, difference = 0;
    for (let i = 0; i < ours.length; i += 4) {
        const inOurs = ours[i + 3] >= 128, inTheirs = theirs[i + 3] >= 128;
        if (inOurs || inTheirs) either++;
        if (!inOurs || !inTheirs) continue;
        both++;
        for (let c = 0; c < 3; c++) difference += Math.abs(ours[i + c] - theirs[i + c]);
    }
    return {overlap: both / either, difference: difference / (3 * both)};
}

// Gives the pixels of both sides.
function drawPass(job, name, pass) {
    const [ours, theirs] = ['ingot', 'three'].map((side) => path.join(out, `${name}-${pass}-${side}.png`));
    fs.writeFileSync(theirs, Buffer.from(job.reference[pass], 'base64'));
    const pose = job.clip === undefined ? [] : ['--clip', job.clip, '--time', job.time];
    const light = pass === 'shaded' ? ['--environment', path.join(out, 'panorama.hdr')] : ['--transparent'];
    execFileSync(ingot, ['render', path.join(samples, job.file), '-o', ours, '--size', SIZE, '--pass', pass, '--plain',
        '--samples', 1, '--eye', job.reference.eye, '--target', job.reference.target, '--fov', FOV, ...light,
        ...pose].map(String), {stdio: 'pipe', encoding: 'utf8'});
    return [ours, theirs].map((file) => PNG.sync.read(fs.readFileSync(file)).data);
}

// The shaded pictures are opaque, so they take the silhouettes of another pass.
function shadedDifference(job, name, silhouettes) {
    const sides = drawPass(job, name, 'shaded');
    return measure(...sides.map((pixels, side) => pixels.map((value, i) => i % 4 === 3 ? silhouettes[side][i] : value)))
        .difference;
}

function compare(job) {
    const name = job.file.split('/').slice(0, 2).join('-');
    const colors = drawPass(job, name, 'color');
    const color = measure(...colors), normal = measure(...drawPass(job, name, 'normal'));
    const shaded = job.shaded ? [shadedDifference(job, name, colors)] : [];
    const overlap = Math.min(color.overlap, normal.overlap);
    const agrees = overlap >= LEAST_OVERLAP && Math.max(color.difference, normal.difference) <= MOST_DIFFERENCE &&
        shaded.every((difference) => difference <= MOST_SHADED_DIFFERENCE);
    const figures = [100 * overlap, color.difference, normal.difference, ...shaded]
        .map((value) => value.toFixed(2).padStart(8));
    console.log(`${name.padEnd(40)}${figures.join('')}${agrees ? '' : '  DIFFERS'}`);
    return agrees;
}

if (!out) {
    console.error('usage: node compare.mjs INGOT SAMPLES OUT [PATTERN [OPTION...]]');
    process.exit(2);
}
const jobs = JSON.parse(read('cases.json')).filter((job) => new RegExp(pattern).test(job.file))
    .map((job) => ({...job, size: SIZE, fov: FOV}));
fs.mkdirSync(path.join(out, 'cache'), {recursive: true});
fs.writeFileSync(path.join(out, 'panorama.hdr'), makePanorama());
await drawReferences(jobs);
console.log(`${'sample'.padEnd(40)}   IoU %   color  normal  shaded   (mean differences, of 255)`);
const agreeing = jobs.filter(compare).length;
console.log(`${agreeing} of ${jobs.length} agree with three.js`);
process.exit(agreeing > 0 && agreeing === jobs.length ? 0 : 1);
