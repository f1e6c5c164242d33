# Shelly generation 1 with the temperature add-on: one node for each probe, in °C.
# Source: enesbcs/Shelly_MQTT#41; for 999, home-assistant/core#49994. Not tested with the real device.
topic: shellies/{device}/ext_temperature/{probe}
label: Freezer
id: "{device}-{probe}"
fields:
  temp: { from: $, invalid: [999, 85, -127] }
