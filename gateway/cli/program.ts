// Every command's name, arguments and help. Each one's code is loaded only when it is run.
import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { loadSecrets } from '../service/secrets.js';
import { tuneForStart } from '../service/v8-tuning.js';
import { withExportOptions } from './export-options.js';
import { collect, configOption, DEFAULT_CONFIG, jsonOption } from './options.js';
import {
  withActorOptions,
  withAuthorOptions,
  withJournalOptions,
  withQuietOptions,
  withReportOptions,
} from './records-options.js';
import { addRoutineCommands } from './routine-commands.js';
import { durationOption, withReadOptions, withScanOptions } from './wire-options.js';

/** `never[]` takes any parameters: commander passes the arguments, then the options. */
type Action = (...args: never[]) => unknown;

function lazily(load: () => Promise<{ default: Action }>): (...args: unknown[]) => Promise<void> {
  return async (...args) => void (await (await load()).default(...(args as never[])));
}

export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('#package') as { version: string };
  const program = new Command('stillwatch')
    .description('An edge gateway whose alarms and timers survive power loss')
    .version(version)
    .hook('preAction', (_, action) => {
      const { config = DEFAULT_CONFIG, lastGood } = action.opts();
      // Those commands outlive a broken secrets.txt, and load it themselves.
      if (!lastGood) loadSecrets(config);
    });
  const command = (usage: string, description: string, parent = program): Command =>
    parent.command(usage).description(description).addOption(configOption());

  command('init', 'write a commented config that works as it is')
    .option('--preset <name>', 'a site with the rule pack: vaccine-fridge, freezer, ultra-cold or chilled-food')
    .addOption(
      new Option('--unit <unit>', "the unit of a preset's readings and limits (default: C)").choices(['C', 'F']),
    )
    .option('--person <name>', 'the first person to page; at a terminal, it asks')
    .option('--ntfy', 'page them through ntfy.sh, on topics that are made up')
    .option('--sms <number>', 'page them by SMS, with --modem')
    .option('--modem <path>', "the modem's serial port")
    .option('--email <address>', 'page them by e-mail, with --smtp')
    .option('--smtp <url>', 'the mail server, such as smtps://USER:PASSWORD@HOST')
    .action(lazily(() => import('./commands/init.js')));
  command('check', 'list every mistake in the config').action(lazily(() => import('./commands/check.js')));
  command('run', 'run the gateway until SIGTERM; SIGHUP reloads the config')
    .option('-v, --verbose', 'log debug lines too')
    .option('--last-good', 'for the service: keep each config that runs, and start on the last if this one fails')
    .hook('preAction', tuneForStart)
    .action(lazily(() => import('./commands/run.js')));
  command('sim', 'rehearse the config against simulated hardware, touching nothing real')
    .option('--speed <n>', 'simulated seconds in a real one, from 1 to 3600 (default: 60)')
    .option('--scenario <file>', 'a YAML file of faults and their times')
    .option('--seed <n>', 'the same seed gives the same temperatures (default: 1)')
    .option('--for <duration>', 'end after this much simulated time, such as 2h')
    .option('-v, --verbose', 'show UPDATE events and debug lines too')
    .action(lazily(() => import('./commands/sim.js')));
  program
    .command('test <path...>')
    .description("run rules' scenarios on virtual time: files, or the *.test.yaml in folders")
    .action(lazily(() => import('./commands/test.js')));
  withExportOptions(command('replay <file>', "list the alarms that a logger's CSV export would have raised"))
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/replay.js')));
  withAuthorOptions(withExportOptions(command('import <file>', "fill gaps in the history from a logger's CSV export")))
    .option('--from <time>', 'leave out earlier readings, as of "2026-03-31 14:30" in the site\'s time zone')
    .option('--to <time>', 'leave out later readings')
    .action(lazily(() => import('./commands/import.js')));
  command('status', 'show components, errors, rejected input and backlogs')
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/status.js')));
  command('timers', 'show the running waits, soonest first')
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/timers.js')));
  command('watch [source]', 'show raw input live, beside what was made of it')
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/watch.js')));
  command('reset <reaction>', 'restart a reaction that has stopped at a gap').action(
    lazily(() => import('./commands/reset.js')),
  );
  command('refused <reaction>', 'list the events that its peer refused, and that are set aside')
    .addOption(new Option('--resend', 'send their rows again, as they stand now').conflicts('discard'))
    .option('--discard', 'give them up')
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/refused.js')));
  command('forget <id>', 'retire a sensor, with its alarms and timers; the id may be Label:id')
    .option('--source <id>', 'where several sources have that id')
    .action(lazily(() => import('./commands/forget.js')));
  command('incidents', 'list the open incidents, and any mute or silence')
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/incidents.js')));
  withActorOptions(command('ack [incident]', 'acknowledge an incident, by its number'))
    .option('--id <id>', 'instead, all those of one freezer')
    .option('--all', 'instead, all of them')
    .action(lazily(() => import('./commands/ack.js')));
  withQuietOptions(
    command('mute', 'stop the siren for a while; a new alarm sounds it again'),
    '30m, at most 4h',
  ).action(lazily(() => import('./commands/mute.js')));
  withQuietOptions(
    command('silence [id]', 'hold back all but critical alarms of one freezer, or of the site, during maintenance'),
    '1h, at most 7d',
  ).action(lazily(() => import('./commands/silence.js')));
  withQuietOptions(
    command('out-of-service <id>', 'stop every alarm of one asset, for cleaning or repair; -m says why'),
    '2h, at most 7d',
  ).action(lazily(() => import('./commands/out-of-service.js')));
  withAuthorOptions(command('note <incident> <text>', 'add a note to an incident, open or closed')).action(
    lazily(() => import('./commands/note.js')),
  );
  withReportOptions(command('report [id]', 'give the records of one freezer, or of all, for a period')).action(
    lazily(() => import('./commands/report.js')),
  );
  withJournalOptions(command('journal [id]', 'search the audit trail, by asset, person and kind')).action(
    lazily(() => import('./commands/journal.js')),
  );
  command('query <cypher>', "run a query against the running gateway's graph")
    .addOption(new Option('--format <format>', 'how to print it').choices(['table', 'csv', 'json']).default('table'))
    .addOption(jsonOption().implies({ format: 'json' }))
    .option('--watch', 'follow its changes')
    .option('--explain', 'show its operators, indexes and timers, and do not run it')
    .option('--param <name=value>', 'a parameter; the value is YAML (repeatable)', collect)
    .option('--source <id>', 'read this source only (repeatable)', collect)
    .option('--join <TYPE=A.x,B.y>', 'a synthetic join (repeatable)', collect)
    .action(lazily(() => import('./commands/query.js')));
  program
    .command('hash-password')
    .description('make the passwordHash of a console user; it asks for the password, or reads it from stdin')
    .action(lazily(() => import('./commands/hash-password.js')));
  command('backup <file>', "copy the running gateway's data into one file; - is standard output")
    .option('--force', 'replace the file if it is there')
    .action(lazily(() => import('./commands/backup.js')));
  command('restore <file>', 'put a backup into the data directory of a stopped gateway; - is standard input')
    .option('--force', 'replace the data that is there')
    .action(lazily(() => import('./commands/restore.js')));
  command('verify [backup]', "check the gateway's records, or a backup's, against their chain of hashes")
    .option('--head <head>', 'also check that all is there that a report with this head stood for')
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/verify.js')));
  command('doctor', 'check ports, permissions, GPIO chips, clock, disk, store and peers')
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/doctor.js')));

  addRoutineCommands(program, command, lazily);
  const page = program.command('page').description('see who is on call, and test that they can be reached');
  command('who', "show who would be told now, and how each person's last test went", page)
    .addOption(jsonOption())
    .action(lazily(() => import('./commands/page-who.js')));
  withAuthorOptions(command('test <person>', "send a test through each of a person's channels", page))
    .addOption(durationOption('--wait', 'wait this long for their answer'))
    .action(lazily(() => import('./commands/page-test.js')));
  const config = program.command('config').description("work with the running gateway's config");
  command('export', "print the config with the staff's edits in it", config).action(
    lazily(() => import('./commands/config-export.js')),
  );
  const modbus = program.command('modbus').description('talk to Modbus devices, also while the gateway is running');
  withReadOptions(command('read [entry]', 'show raw words, both numberings and every decoding', modbus)).action(
    lazily(() => import('./commands/modbus-read.js')),
  );
  withScanOptions(command('scan [entry]', 'find the units that answer on a bus', modbus)).action(
    lazily(() => import('./commands/modbus-scan.js')),
  );
  const output = program.command('output').description('work a relay, coil or plug');
  command('test <id>', 'make an output show an alarm briefly', output)
    .addOption(durationOption('--for', 'how long, up to a minute', '3s'))
    .action(lazily(() => import('./commands/output-test.js')));
  command('release', 'set each output to its onStop level, after a crash', output)
    .option('--last-good', 'for the service: go by the config that last ran')
    .action(lazily(() => import('./commands/output-release.js')));
  return program;
}
