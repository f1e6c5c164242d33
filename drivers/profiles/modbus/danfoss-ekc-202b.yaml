# Danfoss EKC 202B controller with an EKA 178A card: air temperature in °C, defrost and the door alarm.
# Another converter has other addresses.
# Source: wirenboard/wb-mqtt-serial, config-danfoss-ekc-202b.json. Not tested with the real device.
label: Freezer
fields:
  temp: { holding: 2588, scale: 0.1, faultWhen: probeFault }
  probeFault: { holding: 20001, type: boolean }
  defrost: { holding: 1035, type: boolean }
  doorAlarm: { holding: 20005, type: boolean }
