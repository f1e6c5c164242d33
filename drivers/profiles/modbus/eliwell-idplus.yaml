# Eliwell IDPlus 9xx controller: probe 1 in °C, defrost and door. Its other probes are at holding 297 and 299.
# Addresses such as 32886 are the real ones on the wire, not a manual's numbering.
# Source: wirenboard/wb-mqtt-serial, config-eliwell-idplus-9xx.json. Not tested with the real device.
label: Freezer
maxRegisters: 15
fields:
  temp: { holding: 295, scale: 0.1, invalid: [0x8000], faultWhen: probeFault }
  probeFault: { holding: 32876, bit: 1 }
  defrost: { holding: 32886, bit: 5 }
  door: { holding: 32896, bit: 3 }
