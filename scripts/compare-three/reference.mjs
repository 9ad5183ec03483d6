// Draws reference pictures with three.js in headless Chromium, from a server on the loopback interface.
import {once} from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import {chromium} from 'playwright-core';

const FLAGS = ['--enable-unsafe-swiftshader', '--disable-quic', '--no-first-run', '--disable-background-networking',
    '--disable-component-update', '--disable-sync'];
const TYPES = {'.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm'};

function findChromium() {
    if (process.env.CHROMIUM) return process.env.CHROMIUM;
    const found = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium'))
        .find((file) => fs.existsSync(file));
    if (!found) throw new Error('chromium is not on PATH: install it, or set CHROMIUM to the browser');
    return found;
}

// Serves /NAME/... from folders[NAME].
async function serve(folders) {
    const server = http.createServer((request, response) => {
        const [, name, ...rest] = path.posix.normalize(decodeURIComponent(request.url)).split('/');
        const file = Object.hasOwn(folders, name) && path.join(folders[name], ...rest);
        if (!file || !fs.statSync(file, {throwIfNoEntry: false})?.isFile()) return response.writeHead(404).end();
        response.writeHead(200, {'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream'});
        fs.createReadStream(file).pipe(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
}

export async function openReference(here, samples, out) {
    const executablePath = findChromium();
    const server = await serve({page: here, three: path.join(here, 'node_modules/three'), samples, out});
    const browser = await chromium.launch({executablePath, args: FLAGS});
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/page/page.html`);
    await page.waitForFunction(() => window.draw);
    return {
        draw: (job) => page.evaluate((request) => window.draw(request), {...job, url: `/samples/${job.file}`}),
        async close() {
            await browser.close();
            server.close();
        },
    };
}
