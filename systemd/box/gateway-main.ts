import { runDaemon } from '../../gateway/cli/daemon.js';
import { Box } from './box.js';
import { PLACES } from './places.js';

await runDaemon((log) => new Box(PLACES, log).start(), {});
