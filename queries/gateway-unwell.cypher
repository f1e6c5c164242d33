// The gateway cannot do all of its work: its card, disk space or clock, a source, reaction, channel or rule is failing.
// @param delay 5m  How long a fault must last. A failing card alarms at once.
// @param freeMB 200  The least free disk space.
// @param except [modbus,serial]  Kinds of source that are left to sensor-silent, so that a dead bus is one alarm.
MATCH (g:Gateway)
UNWIND [CASE WHEN NOT g.storeHealthy THEN 'cannot write to its card' END,
        CASE WHEN g.storeDamaged THEN 'found damaged data on its card' END,
        CASE WHEN drasi.trueFor(g.diskFreeMB < $freeMB, $delay) THEN 'is running out of disk space' END,
        CASE WHEN drasi.trueFor(g.clockBehindSeconds > 60, $delay) THEN 'has a clock that is behind' END] AS fault
WITH g, fault
WHERE fault IS NOT NULL
RETURN 'gateway-unwell' AS alarm, g.id AS id, 'The gateway ' + fault AS message
UNION ALL
// A reaction whose peer is off the box is left to uplink-behind.
MATCH (c:Component)
WHERE NOT (c.role = 'source' AND c.type IN $except) AND NOT coalesce(c.leavesBox, c.type = 'uplink')
WITH c, watch.latch(c.status = 'error', c.status = 'running') AS failing
WHERE drasi.trueFor(failing, $delay) OR drasi.trueFor(c.backlog > 0, $delay)
RETURN 'gateway-unwell' AS alarm, c.id AS id,
       'The ' + c.role + ' ' + c.name + ' is not working' + coalesce(': ' + c.reason, '') AS message
UNION ALL
MATCH (q:Query)
WHERE drasi.trueFor(q.errors > 0, $delay)
RETURN 'gateway-unwell' AS alarm, 'query/' + q.id AS id,
       'The rule ' + q.id + ' is failing' + coalesce(': ' + q.error, '') AS message
