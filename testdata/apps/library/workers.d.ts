export function withBotscent<Asked extends Request, Rest extends unknown[]>(
  handler: (request: Asked, ...rest: Rest) => Response | Promise<Response>,
  options?: { transport?: 'auto' | 'always' | 'never' },
): (request: Asked, ...rest: Rest) => Promise<Response>;
