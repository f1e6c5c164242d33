# Dixell XC645 controller set to °C: probe 1, at 9600 8N1 through a TTL converter. Its other probes are at
# holding 257 and 258. Set to °F it counts whole degrees, so use `scale: 1`. Maps vary with the firmware.
# Source: control.com, thread 1409730074, and docs.webhmi.com.ua/dixell. Not tested with the real device.
label: Freezer
fields:
  # No fault value is documented, so the range has to catch one.
  temp: { holding: 256, scale: 0.1, min: -100, max: 300 }
