import { BOX_PATHS } from '../../gateway/appliance/paths.js';
import { tuneForStart } from '../../gateway/service/v8-tuning.js';

tuneForStart();
const { Box } = await import('../../gateway/appliance/box.js');
const { runDaemon } = await import('../../gateway/service/daemon.js');
await runDaemon((log) => new Box(BOX_PATHS, log).start(), {});
