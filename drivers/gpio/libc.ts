import { constants } from 'node:fs';
import { getSystemErrorName } from 'node:util';

const F_SETFL = 4;

/** The system calls that Node lacks. Each throws an error with a `code`, as Node's own do. */
export interface Libc {
  ioctl(fd: number, request: number, argument: Buffer): void;
  setNonBlocking(fd: number): void;
  /** How many bytes it read. Unlike `readSync`, it gives 0 when there are none yet, without the cost of an error. */
  readAvailable(fd: number, into: Buffer): number;
}

/** `library` is a shared object that has these calls. Null is the process's own C library. */
export async function loadLibc(library: string | null): Promise<Libc> {
  const { default: koffi } = await import('koffi');
  const libc = koffi.load(library);
  const ioctl = libc.func('int ioctl(int, unsigned long, ...)');
  const fcntl = libc.func('int fcntl(int, int, ...)');
  const read = libc.func('long read(int, void *, size_t)');

  function checked(result: number): number {
    if (result >= 0) return result;
    const code = getSystemErrorName(-koffi.errno());
    throw Object.assign(new Error(code), { code });
  }

  return {
    ioctl: (fd, request, argument) => void checked(ioctl(fd, request, 'void *', argument)),
    setNonBlocking: (fd) => void checked(fcntl(fd, F_SETFL, 'int', constants.O_NONBLOCK)),
    readAvailable(fd, into) {
      const count = read(fd, into, into.length);
      return count < 0 && koffi.errno() === koffi.os.errno.EAGAIN ? 0 : checked(count);
    },
  };
}
