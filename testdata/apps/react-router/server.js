import { createRequestHandler } from '@react-router/express';
import express from 'express';

const app = express();
const server = app.listen(Number(process.env.PORT ?? 0), '127.0.0.1');

if (process.env.NODE_ENV === 'production') {
  app.use(express.static('build/client'));
  app.use(createRequestHandler({ build: () => import('./build/server/index.js') }));
} else {
  const vite = import('vite').then(({ createServer }) => createServer({ server: { middlewareMode: true, hmr: { server } } }));
  app.use(async (request, response, next) => (await vite).middlewares(request, response, next));
  app.use(createRequestHandler({ build: async () => (await vite).ssrLoadModule('virtual:react-router/server-build') }));
}
