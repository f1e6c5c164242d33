// One row that changes at each start and then at a steady beat. Send it to a service that raises an alarm when it
// stops, since a dead gateway cannot report itself. No beats are made up for the time that the gateway was off.
// @param every 5m  The time between beats.
MATCH (g:Gateway)
WITH g, g.startedAt.epochMillis AS started
WITH g, started, toInteger(drasi.listMax([0, floor((timestamp() - started) / $every)])) AS beat
WHERE drasi.trueNowOrLater(true, started + (beat + 1) * $every)
RETURN g.id AS id, beat, datetime({epochMillis: toInteger(started + beat * $every)}) AS at
