// Escalation: an incident that nobody has acknowledged for too long, whether or not its alarm has cleared.
// Time under a silence does not count, unless the incident is critical.
// @param after 30m  How long an incident may wait.
MATCH (i:Incident)
WHERE NOT i.acknowledged
  AND (i.severity = 'critical' OR NOT EXISTS { MATCH (s:Silence) WHERE s.subject IS NULL OR s.subject = i.subject })
WITH i
WHERE drasi.trueFor(true, $after)
RETURN i.id AS incident, i.subject AS id, i.alarm AS kind, i.severity AS severity,
       'Nobody has acknowledged this: ' + i.message AS text
