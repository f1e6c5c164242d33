// The parts of linux/gpio.h (uAPI v2) that are used, under the header's own names. The structures are padded so
// that they are the same on 32-bit and 64-bit machines, and ARM numbers its ioctls as x86 does.

export const CONSTANTS = {
  GPIO_GET_CHIPINFO_IOCTL: 0x8044_b401,
  GPIO_V2_GET_LINEINFO_IOCTL: 0xc100_b405,
  GPIO_V2_GET_LINE_IOCTL: 0xc250_b407,
  GPIO_V2_LINE_GET_VALUES_IOCTL: 0xc010_b40e,
  GPIO_V2_LINE_SET_VALUES_IOCTL: 0xc010_b40f,
  GPIO_MAX_NAME_SIZE: 32,
  GPIO_V2_LINE_FLAG_INPUT: 1 << 2,
  GPIO_V2_LINE_FLAG_OUTPUT: 1 << 3,
  GPIO_V2_LINE_FLAG_EDGE_RISING: 1 << 4,
  GPIO_V2_LINE_FLAG_EDGE_FALLING: 1 << 5,
  GPIO_V2_LINE_FLAG_BIAS_PULL_UP: 1 << 8,
  GPIO_V2_LINE_FLAG_BIAS_PULL_DOWN: 1 << 9,
  GPIO_V2_LINE_FLAG_BIAS_DISABLED: 1 << 10,
  GPIO_V2_LINE_ATTR_ID_OUTPUT_VALUES: 2,
  GPIO_V2_LINE_ATTR_ID_DEBOUNCE: 3,
  GPIO_V2_LINE_EVENT_RISING_EDGE: 1,
} as const;

/** Each structure's size, and its members' offsets, in bytes. */
export const STRUCTS = {
  gpiochip_info: { size: 68, at: { label: 32, lines: 64 } },
  gpio_v2_line_info: { size: 256, at: { consumer: 32, offset: 64 } },
  gpio_v2_line_values: { size: 16, at: { bits: 0, mask: 8 } },
  gpio_v2_line_event: { size: 48, at: { id: 8 } },
  gpio_v2_line_request: {
    size: 592,
    at: {
      offsets: 0,
      consumer: 256,
      'config.flags': 288,
      'config.num_attrs': 296,
      'config.attrs[0].attr.id': 320,
      'config.attrs[0].attr.values': 328,
      'config.attrs[0].attr.debounce_period_us': 328,
      'config.attrs[0].mask': 336,
      num_lines: 560,
      fd: 588,
    },
  },
} as const;
