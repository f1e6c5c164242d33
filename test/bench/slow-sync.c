// Preloaded, it makes every fdatasync take 10 ms longer, as on an SD card.
#include <sys/syscall.h>
#include <unistd.h>

int fdatasync(int descriptor) {
  usleep(10000);
  return syscall(SYS_fdatasync, descriptor);
}
