import { createRequestHandler } from '@react-router/express';
import express from 'express';
import { createServer } from 'vite';

const app = express();
const server = app.listen(Number(process.env.PORT ?? 0), '127.0.0.1');
const vite = createServer({ server: { middlewareMode: true, hmr: { server } } });

app.use(async (request, response, next) => (await vite).middlewares(request, response, next));
app.use(createRequestHandler({ build: async () => (await vite).ssrLoadModule('virtual:react-router/server-build') }));
