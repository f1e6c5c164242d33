# The Things Stack v3 uplinks, in °C. The id is the device's id.
# The key comes from the device's payload formatter. This one is the external probe of a Dragino LHT65; for another:
#   { profile: ttn, fields: { temp: { from: uplink_message.decoded_payload.temperature } } }
# Source: TheThingsIndustries/lorawan-stack-docs. Not tested with the real device.
topic: v3/+/devices/{id}/up
label: Freezer
fields:
  # 327.67 is the largest value that the frame can hold, and is no reading.
  temp: { from: uplink_message.decoded_payload.TempC_DS, invalid: [327.67] }
