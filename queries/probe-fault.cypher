// A sensor answers, but with a value that its mapping cannot use, such as -127 or `nan`.
// @needs Freezer.faults
// @param delay 2m  For how long.
MATCH (f:Freezer)
UNWIND f.faults AS property
WITH f, property
WHERE drasi.trueFor(true, $delay)
RETURN 'probe-fault' AS alarm, f.id AS id, property, $delay / 1000 AS delaySeconds,
       'The ' + property + ' sensor of ' + coalesce(f.name, f.id) + ' is faulty or unplugged' AS message
