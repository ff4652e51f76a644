type Env = { ASSETS: { fetch(request: Request): Promise<Response> } };

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    return new URL(request.url).pathname === '/hello' ? this.greet() : env.ASSETS.fetch(request);
  },
  greet(): Response {
    return new Response('<!doctype html><title>Hello</title><p>Hello</p>', { headers: { 'Content-Type': 'text/html' } });
  },
};
