// A contact or a UPS says that the mains is off, while the gateway runs on its battery.
// @needs Power.mains
// @param delay 1m  For how long.
MATCH (p:Power)
WHERE drasi.trueFor(p.mains IN [false, 0], $delay)
RETURN 'mains-lost' AS alarm, p.id AS id, 'critical' AS severity, $delay / 1000 AS delaySeconds,
       'Mains power is off (' + coalesce(p.name, p.id) + ')' AS message
