# Zigbee2MQTT: temp in °C, humidity and battery in %, and door, which is true when open. The id is the friendly name.
# It takes every device that reports one of these, so give a topic of your own, or use `into` with an inventory.
# Source: zigbee2mqtt.io, the device pages. Not tested with the real device.
topic: zigbee2mqtt/{id}
label: Freezer
fields:
  # Zigbee's word for no reading is 0x8000 hundredths of a degree.
  temp: { from: temperature, min: -273.15 }
  humidity: { min: 0, max: 100 }
  battery: { min: 0 }
  door: { from: contact, type: boolean, invert: true }
