// A row for each incident that should sound the siren: its alarm stands, and nobody has acknowledged or muted it.
// A silence holds back all but critical ones.
// @param least warning  The lowest severity that sounds: warning or critical.
MATCH (i:Incident)
WHERE i.active AND NOT i.acknowledged
  AND (i.severity = 'critical' OR $least <> 'critical')
  AND NOT EXISTS { MATCH (m:Mute) WHERE i.turn <= m.upToTurn }
  AND (i.severity = 'critical' OR NOT EXISTS { MATCH (s:Silence) WHERE s.subject IS NULL OR s.subject = i.subject })
RETURN i.id AS incident, i.subject AS id, i.alarm AS kind, i.severity AS severity, i.message AS text
