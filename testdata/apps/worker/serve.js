// Runs the Worker as Wrangler would, which itself needs a newer Node.js and reports to Cloudflare.
import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { Miniflare } from 'miniflare';

const config = JSON.parse(readFileSync('wrangler.json', 'utf8'));
const { outputFiles } = await build({ entryPoints: [config.main], bundle: true, format: 'esm', write: false });
await new Miniflare({
  modules: true,
  script: outputFiles[0].text,
  compatibilityDate: config.compatibility_date,
  assets: {
    directory: config.assets.directory,
    binding: 'ASSETS',
    routerConfig: { has_user_worker: true, invoke_user_worker_ahead_of_assets: config.assets.run_worker_first },
  },
  cf: false,
  host: '127.0.0.1',
  port: Number(process.env.PORT),
}).ready;
