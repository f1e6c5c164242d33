// Events are waiting to go out, so alarms may not be reaching anyone. Only a local reaction can tell of this in time.
// @param delay 15m  How long a reaction's backlog has not been empty.
MATCH (c:Component {role: 'reaction'})
WHERE drasi.trueFor(c.backlog > 0, $delay)
RETURN 'uplink-behind' AS alarm, c.id AS id, $delay / 1000 AS delaySeconds,
       'Events for ' + c.name + ' are not getting through' AS message
