import { loadConfig } from '../../config/load.js';
import { formatProblem } from '../../config/problem.js';
import { catalog } from '../drivers.js';
import type { ConfigOptions } from '../options.js';
import { counted, print } from '../terminal.js';

export default async function check(options: ConfigOptions): Promise<void> {
  const { file, sources, queries, reactions, warnings } = await loadConfig(options.config, catalog);
  const parts = [
    counted(sources.length, 'source'),
    counted(queries.length, 'query', 'queries'),
    counted(reactions.length, 'reaction'),
  ];
  const verdict = warnings.length > 0 ? `can run, with ${counted(warnings.length, 'warning')}` : 'is good';
  print(...warnings.map(formatProblem), `${file} ${verdict}: ${parts.join(', ')}`);
}
