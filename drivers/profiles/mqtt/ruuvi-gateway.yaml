# RuuviTags through a Ruuvi Gateway, in °C. The id is the tag's MAC address.
# The message holds the raw advertisement, in which FF9904 marks Ruuvi's data and 05 its format 5.
# Source: ruuvi/docs. Not tested with the real device.
topic: ruuvi/+/{id}
label: Freezer
fields:
  temp:
    from: data
    slice: { encoding: hex, after: FF990405, start: 0, type: int16 }
    invalid: [0x8000]
    scale: 0.005
