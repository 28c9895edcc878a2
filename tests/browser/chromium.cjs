// Serves a folder on this machine, and opens its pages in a headless Chromium. $CHROMIUM names another browser.
const {execFileSync} = require('node:child_process');
const {once} = require('node:events');
const {readFile} = require('node:fs/promises');
const {createServer} = require('node:http');
const {extname, join} = require('node:path');
const {text} = require('node:stream/consumers');
const {chromium} = require('playwright-core');

const types = {'.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm'};
// These give pages a finer clock.
const isolation = {'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp'};
const flags = ['--enable-unsafe-webgpu', '--enable-unsafe-swiftshader', '--use-angle=swiftshader', '--use-vulkan=swiftshader',
               '--enable-features=Vulkan', '--disable-quic'];

/** `answer(path, body)` may give the text for a path that is no file. */
exports.browse = async (folder, answer = () => undefined) => {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname;
    const content = answer(path, await text(request)) ?? await readFile(join(folder, path)).catch(() => undefined);
    response.writeHead(content === undefined ? 404 : 200, {'Content-Type': types[extname(path)] ?? 'text/plain', ...isolation});
    response.end(content);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], {encoding: 'utf8'}).trim();
  const browser = await chromium.launch({executablePath, args: flags});
  return {
    /** The page's `complaints` are its exceptions and its console's warnings, which is where WebGL reports faults. */
    async open(path, options = {}, onLog = () => {}) {
      const page = await browser.newPage(options);
      page.setDefaultTimeout(180_000);
      page.complaints = [];
      page.on('pageerror', (fault) => page.complaints.push(fault.stack ?? fault.message));
      page.on('console', (message) => {
        onLog(message.text());
        const isAdvice = /Performance|performance warning|CONTEXT_LOST_WEBGL|powerPreference/.test(message.text());
        if (['warning', 'error'].includes(message.type()) && !isAdvice) page.complaints.push(message.text());
      });
      await page.goto(`http://127.0.0.1:${server.address().port}/${path}`, {waitUntil: 'commit'});
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
};
