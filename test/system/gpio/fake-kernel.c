// A shared object whose ioctl answers as the kernel's GPIO character device does, reading every structure through
// linux/gpio.h. A chip is a file that holds its label. A requested line is a pipe, into which
// fake_edge writes events. Line 7 belongs to another driver.
#include <errno.h>
#include <linux/gpio.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LINES = 28, TAKEN_LINE = 7, MAX_FD = 1024 };

static int level[LINES], writer[LINES], line_of_fd[MAX_FD];
static char last_request[256];

const char *fake_last_request(void) { return last_request; }
int fake_level(int line) { return level[line]; }

void fake_edge(int line, int is_high) {
  struct gpio_v2_line_event event = {
      .timestamp_ns = 1, .offset = line, .seqno = 1, .line_seqno = 1,
      .id = is_high ? GPIO_V2_LINE_EVENT_RISING_EDGE : GPIO_V2_LINE_EVENT_FALLING_EDGE};
  level[line] = is_high;
  write(writer[line], &event, sizeof event);
}

static int fail(int code) {
  errno = code;
  return -1;
}

static int get_line(struct gpio_v2_line_request *request) {
  static const __u32 zeros[5];
  struct gpio_v2_line_config *config = &request->config;
  struct gpio_v2_line_attribute *attribute = &config->attrs[0].attr;
  int line = request->offsets[0], ends[2];
  if (request->num_lines != 1 || line >= LINES || config->num_attrs != 1 || config->attrs[0].mask != 1) return fail(EINVAL);
  if (memcmp(request->padding, zeros, sizeof zeros) || memcmp(config->padding, zeros, sizeof zeros)) return fail(EINVAL);
  if (line == TAKEN_LINE) return fail(EBUSY);

  char *text = last_request + sprintf(last_request, "%s %d", request->consumer, line);
#define SHOW(FLAG) if (config->flags & GPIO_V2_LINE_FLAG_##FLAG) text += sprintf(text, " " #FLAG);
  SHOW(INPUT) SHOW(OUTPUT) SHOW(ACTIVE_LOW) SHOW(EDGE_RISING) SHOW(EDGE_FALLING)
  SHOW(BIAS_PULL_UP) SHOW(BIAS_PULL_DOWN) SHOW(BIAS_DISABLED)
  if (attribute->id == GPIO_V2_LINE_ATTR_ID_DEBOUNCE) sprintf(text, " debounce=%uus", attribute->debounce_period_us);
  if (attribute->id == GPIO_V2_LINE_ATTR_ID_OUTPUT_VALUES) sprintf(text, " value=%d", level[line] = attribute->values);

  if (pipe(ends)) return -1;
  request->fd = ends[0];
  writer[line] = ends[1];
  line_of_fd[ends[0]] = line;
  return 0;
}

int ioctl(int fd, unsigned long request, void *argument) {
  struct gpiochip_info *chip = argument;
  struct gpio_v2_line_info *info = argument;
  struct gpio_v2_line_values *values = argument;
  switch (request) {
  case GPIO_GET_CHIPINFO_IOCTL:
    chip->lines = LINES;
    return pread(fd, chip->label, sizeof chip->label, 0) > 0 ? 0 : fail(ENOTTY);
  case GPIO_V2_GET_LINEINFO_IOCTL:
    strcpy(info->consumer, info->offset == TAKEN_LINE ? "spi0 CS1" : "");
    return 0;
  case GPIO_V2_GET_LINE_IOCTL:
    return get_line(argument);
  case GPIO_V2_LINE_GET_VALUES_IOCTL:
    values->bits = level[line_of_fd[fd]];
    return values->mask == 1 ? 0 : fail(EINVAL);
  case GPIO_V2_LINE_SET_VALUES_IOCTL:
    level[line_of_fd[fd]] = values->bits;
    return values->mask == 1 ? 0 : fail(EINVAL);
  default:
    return fail(EINVAL);
  }
}
