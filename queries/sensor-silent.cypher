// A property has had no usable reading for too long, or never had one. An unchanged value counts as a reading.
// After a start every sensor has its full time again, but an alarm that stood before goes on until it is heard.
// Sensors that were last heard within the same half timeout, as on a dead bus, share a row. Each joins it once it
// has been quiet for that half, so the row names them all when it is added, and no later failure hides in it.
// @needs Freezer.temp
// @param timeout 30m  At least twice the time between readings. A freezer's own `silentMinutes` comes first.
// @param properties [temp]  What every freezer must report.
// @param ifPresent [temp2]  What a freezer must go on reporting, once it has.
MATCH (f:Freezer)
UNWIND $properties + [name IN $ifPresent WHERE f[name] IS NOT NULL AND NOT name IN $properties] AS property
OPTIONAL MATCH (g:Gateway)
WITH f, property, watch.reportedAt(f, property) AS heard, g.startedAt.epochMillis AS started,
     coalesce(f.silentMinutes * 60000, $timeout) AS timeout
WITH f, property, started, timeout, coalesce(heard, watch.trueSince(heard IS NULL)) AS last
WITH f, property, timeout, last, drasi.listMax([last.epochMillis, started]) AS waitingFrom
WITH f, property, timeout, last,
     watch.latch(drasi.trueLater(true, waitingFrom + timeout / 2), last.epochMillis = waitingFrom) AS quiet,
     watch.latch(drasi.trueLater(true, waitingFrom + timeout), last.epochMillis = waitingFrom) AS silent
WHERE quiet
WITH timeout, floor(last.epochMillis / (timeout / 2)) AS together, min(last) AS since, max(silent) AS anySilent,
     collect(DISTINCT f.id) AS ids, collect(coalesce(f.name, f.id) + ' (' + property + ')') AS names
WHERE anySilent
RETURN 'sensor-silent' AS alarm, CASE size(ids) WHEN 1 THEN ids[0] END AS id, ids, since,
       'No readings from ' + reduce(text = names[0], name IN names[1..5] | text + ', ' + name)
         + CASE WHEN size(names) > 5 THEN ' and ' + (size(names) - 5) + ' more' ELSE '' END AS message
