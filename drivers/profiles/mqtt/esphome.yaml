# ESPHome: the sensor named "temperature" of each device. For another, give its topic:
#   { profile: esphome, topic: lab/sensor/ult_1/state, id: ult-1 }
# The message has no unit. This takes it as °C, which is ESPHome's own. A failed read is nan or None.
# Source: esphome/esphome, components/mqtt. Not tested with the real device.
topic: "{id}/sensor/temperature/state"
label: Freezer
fields:
  temp: { from: $, invalid: [85, -127] }
