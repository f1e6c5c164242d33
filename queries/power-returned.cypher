// The gateway is back after a power cut or crash, or after a long stop. Nothing was watched meanwhile.
// Each outage is a row of its own.
// @param longerThan 10m  An orderly stop counts only if it lasted longer than this.
// @param hold 10m  How long the alarm stands.
MATCH (g:Gateway)
WHERE g.wasCutOff OR g.outageSeconds * 1000 > $longerThan
UNWIND [g.outageStartedAt] AS since
WITH g, since
WHERE NOT drasi.trueLater(true, g.startedAt.epochMillis + $hold)
RETURN 'power-returned' AS alarm, g.id AS id, since,
       CASE WHEN g.wasCutOff THEN 'Power has returned' ELSE 'The gateway is running again' END
         + ': nothing was watched for about ' + toInteger(ceil(g.outageSeconds / 60.0)) + ' min' AS message
