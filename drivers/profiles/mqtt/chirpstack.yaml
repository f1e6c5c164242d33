# ChirpStack v4 uplinks, in °C. The id is the device's EUI.
# The key comes from the device's codec. This one is the external probe of a Dragino LHT65; for another:
#   { profile: chirpstack, fields: { temp: { from: object.temperature } } }
# Source: chirpstack/chirpstack, integration.proto. Not tested with the real device.
topic: application/+/device/{id}/event/up
label: Freezer
fields:
  # 327.67 is the largest value that the frame can hold, and is no reading.
  temp: { from: object.TempC_DS, invalid: [327.67] }
