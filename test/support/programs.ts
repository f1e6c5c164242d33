import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { onTestFailed, onTestFinished } from 'vitest';

/** Fails the test, by name, if a Debian package is missing. */
export function needPackage(name) {
  const { stdout } = spawnSync('dpkg-query', ['-W', '-f', '${Status}', name], { encoding: 'utf8' });
  if (!stdout?.endsWith(' installed')) throw new Error(`this test needs Debian's ${name}: apt-get install ${name}`);
}

/** Starts a program that ends with the test. `output` is all that it has printed. */
export function background(command, args, options = {}) {
  const child = spawn(command, args, options);
  const closed = once(child, 'close');
  const program = {
    child,
    output: '',
    closed,
    end(signal = 'SIGKILL') {
      child.kill(signal);
      return closed;
    },
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => {
      program.output += text;
    });
  }
  onTestFailed(() => console.error(`${[command, ...args].join(' ')} printed:\n${program.output.slice(-4000)}`));
  onTestFinished(() => program.end());
  return program;
}
