// The temperature goes on being reported, and never changes. Leave this out for a sensor that gives whole degrees.
// The second half of the wait is a timer, so two equal readings on either side of an outage raise nothing.
// @needs Freezer.temp
// @param delay 12h  For how long. The alarm may come a twentieth later.
MATCH (f:Freezer)
WHERE drasi.trueFor(watch.unchangedFor(f.temp, $delay / 2), $delay / 2)
RETURN 'stuck-value' AS alarm, f.id AS id, $delay / 1000 AS delaySeconds,
       'The probe of ' + coalesce(f.name, f.id) + ' seems stuck at ' + round(f.temp, 2)
         + coalesce(' °' + f.unit, '') AS message
