// Characters that word processors and web pages put in place of plain ones. YAML takes them all for text.

const KINDS: [pattern: RegExp, name: string, plain: string][] = [
  [/[\u00a0\u2000-\u200a\u202f\u3000]/, 'a no-break or typographic space', 'a plain space'],
  [/[\u200b\u2060\ufeff]/, 'an invisible character', 'nothing'],
  [/[\u2018\u2019\u201a\u201c\u201d\u201e]/, 'a typographic quote', 'a straight quote'],
  [/[\u2010-\u2015\u2212]/, 'a typographic dash', 'a plain -'],
];

/** Names the character if it is a lookalike. */
export function describeLookalike(character: string): string | undefined {
  const [, name, plain] = KINDS.find(([pattern]) => pattern.test(character)) ?? [];
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return name && `${name} (U+${code}): replace it with ${plain}`;
}

/**
 * Where an unquoted key or value has a lookalike that was meant as syntax or is unseen: at its start, after a
 * colon or list dash, or a space at its end. Elsewhere, as in `Joe’s freezer`, it is taken to be meant.
 */
export function misplacedLookalike(plain: string): number | undefined {
  const suspects = [0, ...Array.from(plain.matchAll(/(?:^-|:)(?=\s)/g), ({ index }) => index + 1)];
  if (/[\s\u200b\u2060]$/.test(plain)) suspects.push(plain.length - 1);
  return suspects.find((index) => describeLookalike(plain.charAt(index)) !== undefined);
}
