# Shelly generation 2, from its RPC notifications: one node for each temperature component, in °C.
# It notifies of changes only, so a steady probe can look silent. A failed read is null.
# Source: shelly-api-docs.shelly.cloud/gen2/General/Notifications. Not tested with the real device.
topic: "{device}/events/rpc"
each: params.temperature:*
label: Freezer
id: "{device}-{probe}"
fields:
  probe: { from: id, type: string }
  temp: { from: tC, invalid: [85, -127] }
