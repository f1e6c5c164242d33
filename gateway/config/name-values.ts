// Files of NAME=value lines, as someone types them into Notepad. A value runs to the end of its line, since a
// password may hold a # or a $. Quotes around the whole of it are dropped, and keep the spaces at its ends.
import { messageOf } from '../../drivers/sdk/errors.js';
import { MAX_PROBLEMS, type Problem } from './problem.js';
import { readTextFile } from './text-file.js';

const ASSIGNMENT = /^([A-Za-z_]\w*)\s*=\s*(.*)$/;
const QUOTED = /^(["'])(.*)\1$/;

export interface NameValues {
  values: Map<string, { value: string; line: number }>;
  /** None repeats a value. */
  problems: Problem[];
}

export function readNameValues(file: string): NameValues {
  const read: NameValues = { values: new Map(), problems: [] };
  function complain(line: number, message: string): void {
    if (read.problems.length < MAX_PROBLEMS) read.problems.push({ file, line, column: 1, severity: 'error', message });
  }
  let text = '';
  try {
    text = readTextFile(file);
    if (text.startsWith('{\\rtf')) throw new Error('this is rich text: in TextEdit choose Format, Make Plain Text');
  } catch (error) {
    complain(1, messageOf(error));
    return read;
  }
  for (const [index, typed] of text.split(/\r\n?|\n/).entries()) {
    const [line, trimmed] = [index + 1, typed.trim()];
    if (trimmed === '' || trimmed.startsWith('#')) continue;
    const [, name, value = ''] = ASSIGNMENT.exec(trimmed) ?? [];
    if (name === undefined) complain(line, 'this line is not NAME=value');
    else if (read.values.has(name)) complain(line, `${name} is given twice`);
    else if (/^[“‘].*[”’]$/.test(value)) complain(line, `${name} is in curly quotes: leave them out`);
    else read.values.set(name, { value: value.replace(QUOTED, '$2'), line });
  }
  return read;
}
