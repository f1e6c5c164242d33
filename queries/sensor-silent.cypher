// A property has had no usable reading for too long, or never had one. An unchanged value counts as a reading.
// After a start every sensor has its full time again, but an alarm that stood before goes on until it is heard.
// Sensors that were last heard within the same half timeout, as on a dead bus, are one group. Those that have been quiet
// for that half are all raised when the first has had its full time, so no later failure hides among them.
// @needs Freezer.@reading
// @param timeout asset.silentAfter  At least twice the time between readings. A freezer's own `silentMinutes` comes first.
// @param properties asset.readings  What every freezer must report.
// @param ifPresent [temp2]  What a freezer must go on reporting, once it has.
// @routine half
OPTIONAL MATCH (g:Gateway)
WITH g.startedAt AS started
MATCH (f:Freezer)
UNWIND $properties + [name IN $ifPresent WHERE f[name] IS NOT NULL AND NOT name IN $properties] AS property
WITH f, property, started, coalesce(f.silentMinutes * 60000, $timeout) / 2.0 AS half
// A heartbeat, so that the readings of a healthy sensor go no further.
WHERE coalesce(drasi.trueLater(true, watch.reportedAt(f, property).epochMillis + half), true)
WITH f, property, started, half, half * 2 AS timeout, watch.reportedAt(f, property) AS heard
WITH f, property, started, timeout, half, coalesce(heard, watch.trueSince(heard IS NULL)) AS last
WITH f, property, timeout, half, last, (CASE WHEN last < started THEN started ELSE last END).epochMillis AS waitingFrom
WITH f, property, timeout, half, last,
     watch.latch(drasi.trueLater(true, waitingFrom + timeout), last.epochMillis = waitingFrom) AS silent
WITH f, property, last, silent, toInteger(timeout) + '-' + toInteger(floor(last.epochMillis / half)) AS group
WHERE watch.latch(watch.anyOf(silent, group), false)
RETURN 'sensor-silent' AS alarm, f.id AS id, [f.id] AS ids, property, group, last AS since,
       'No readings from ' + coalesce(f.name, f.id) + ' (' + property + ')' AS message
