import * as z from 'zod';
import type { Site } from '../../drivers/sdk/index.js';
import { isLoopback, port, section } from '../../drivers/sdk/settings.js';

export interface ConsoleSettings {
  host: string;
  port: number;
  password?: string;
}

export function consoleSchema(_site: Site): z.ZodType<ConsoleSettings> {
  return section({
    host: z.string().min(1).default('127.0.0.1'),
    port: port.default(8080),
    password: z.string().min(1).optional(),
  }).refine(({ host, password }) => isLoopback(host) || password !== undefined, {
    path: ['host'],
    message: 'off loopback the console needs a password',
  });
}
