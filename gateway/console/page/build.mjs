// Bundles the page into dist/, with the licences of the libraries that go into it.
import { readFileSync } from 'node:fs';
import { build } from 'esbuild';

const here = 'gateway/console/page';
const licences = ['preact', 'uplot'].map((name) => `${name}: ${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`);

await build({
  entryPoints: ['main.tsx', 'index.html', 'icon.svg'].map((file) => `${here}/${file}`),
  outdir: `dist/${here}`,
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  loader: { '.html': 'copy', '.svg': 'copy' },
  footer: { js: `/*\n${licences.join('\n')}*/` },
});
