import * as z from 'zod/mini';
import { configSchema } from './schema.js';

/** Returns the JSON Schema, as text, that editors use to complete and validate `.bxshef.json`. */
export function formatConfigJsonSchema(): string {
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
  return `${JSON.stringify({ ...schema, title: 'bxshef configuration' }, null, 2)}\n`;
}
