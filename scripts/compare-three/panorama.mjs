// The light of the shaded comparison: a Radiance file of a dim room with three soft lamps, each of its own colour.
const WIDTH = 512;
const HEIGHT = 256;
const LAMPS = [
    {towards: [-0.45, 0.55, 0.7], color: [6, 5.5, 4.5]},
    {towards: [0.9, 0.2, 0.39], color: [1.5, 2, 3]},
    {towards: [0.1, 0.6, -0.79], color: [3, 2, 2]},
];

function radiance(direction) {
    const color = new Array(3).fill(0.35 + 0.2 * direction[1]);
    for (const lamp of LAMPS) {
        const cosine = lamp.towards.reduce((sum, value, i) => sum + value * direction[i], 0);
        const share = Math.min(Math.max((cosine - 0.92) / 0.04, 0), 1);
        lamp.color.forEach((value, i) => color[i] += share * value);
    }
    return color;
}

export function makePanorama() {
    const pixels = Buffer.alloc(4 * WIDTH * HEIGHT);
    for (let i = 0; i < WIDTH * HEIGHT; i++) {
        const around = 2 * Math.PI * ((i % WIDTH + 0.5) / WIDTH - 0.5);
        const down = Math.PI * (Math.floor(i / WIDTH) + 0.5) / HEIGHT;
        const color = radiance([Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)]);
        const exponent = Math.floor(Math.log2(Math.max(...color))) + 1;
        pixels.set([...color.map((value) => value * 2 ** (8 - exponent)), exponent + 128], 4 * i);
    }
    return Buffer.concat([Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${HEIGHT} +X ${WIDTH}\n`), pixels]);
}
