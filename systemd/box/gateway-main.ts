import { BOX_PATHS } from '../../gateway/appliance/paths.js';
import { tuneCollector } from '../../gateway/service/collector.js';

tuneCollector();
const { Box } = await import('../../gateway/appliance/box.js');
const { runDaemon } = await import('../../gateway/service/daemon.js');
await runDaemon((log) => new Box(BOX_PATHS, log).start(), {});
