import { isScalar } from 'yaml';
import type { YamlFile } from './yaml-file.js';
import { nodesOf } from './yaml-nodes.js';

export type Environment = Record<string, string | undefined>;

const REFERENCE = /\$?\$\{([A-Za-z_]\w*)\}/g;
const NUMBER = /^[-+]?\d+(\.\d+)?$/;

/**
 * Replaces each `${NAME}` in the file's values. It happens after parsing, so that what a variable holds is never
 * read as YAML. `$${NAME}` is the text `${NAME}`. Returns the values that it put in, which may be secrets, by name.
 */
export function substitute(file: YamlFile, environment: Environment): Map<string, string> {
  const used = new Map<string, string>();
  for (const scalar of nodesOf(file.document, { keys: false })) {
    if (!isScalar(scalar) || typeof scalar.value !== 'string') continue;
    const text = scalar.value.replace(REFERENCE, (reference, name: string) => {
      if (reference.startsWith('$$')) return reference.slice(1);
      const value = environment[name];
      if (value === undefined)
        file.add(file.placeAt(scalar.range?.[0] ?? 0), `the environment variable ${name} is not set`);
      else used.set(name, value);
      return value ?? reference;
    });
    if (text === scalar.value) continue;
    scalar.source = text;
    scalar.value = scalar.type === 'PLAIN' && NUMBER.test(text) ? Number(text) : text;
  }
  return used;
}

export function readsVariable(value: unknown): boolean {
  return typeof value === 'string' && (value.match(REFERENCE) ?? []).some((reference) => !reference.startsWith('$$'));
}

/** How a text is written in a file so that it reads no variable. */
export function literal(text: string): string {
  return text.replace(/\$(?=\{[A-Za-z_]\w*\})/g, '$$$$');
}

/** Puts `${NAME}` back wherever a message repeats a variable's value. */
export function conceal(message: string, used: Map<string, string>): string {
  let concealed = message;
  // Hiding a value as short as `1` would only garble the message.
  for (const [name, value] of used) if (value.length >= 4) concealed = concealed.split(value).join(`\${${name}}`);
  return concealed;
}
