import { type Command, Option } from 'commander';
import { CSV_TABLES } from '../records/types.js';
import { type JsonOptions, jsonOption } from './options.js';

export interface ActorOptions extends JsonOptions {
  by?: string;
  note?: string;
}

export interface QuietOptions extends ActorOptions {
  for?: string;
  lift?: boolean;
}

export function withActorOptions(command: Command): Command {
  return command
    .option('--by <name>', 'who is doing this (default: your login)')
    .option('-m, --note <text>', 'what was done, or why')
    .addOption(jsonOption());
}

export function withQuietOptions(command: Command, byDefault: string): Command {
  return withActorOptions(command)
    .option('--for <duration>', `how long (default: ${byDefault})`)
    .addOption(new Option('--lift', 'end it now').conflicts('for'));
}

export function withReportOptions(command: Command): Command {
  return command
    .option('--from <day>', 'the first local day: 2026-03-01, a month as 2026-03, or yesterday (default: today)')
    .option('--to <day>', 'the last (default: the end of --from)')
    .addOption(
      new Option('--format <format>', 'html is a page to print')
        .choices(['text', 'html', 'csv', 'json'])
        .default('text'),
    )
    .addOption(
      new Option('--table <table>', 'which CSV table (default: days)').choices(CSV_TABLES).implies({ format: 'csv' }),
    )
    .addOption(jsonOption().implies({ format: 'json' }));
}
