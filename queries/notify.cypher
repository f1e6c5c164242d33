// A row for each incident, which changes only when a phone should ring: when the incident opens or worsens, at each
// reminder until it is acknowledged, and when its alarm has cleared. Send its ADD, UPDATE and SNAPSHOT events.
// A silence holds back all but critical ones.
// @param every 30m  How often a reminder repeats.
// @param settle 2m  How long an alarm must stay clear before that is told, so that one that flaps rings once.
MATCH (i:Incident)
OPTIONAL MATCH (g:Gateway)
WITH i, coalesce(g.startedAt.epochMillis, 0) AS startedMs, i.openedAt.epochMillis AS openedMs
// The next reminder is never due before this start, so an outage costs one reminder, not all that it missed.
WITH i, drasi.trueFor(NOT i.active, $settle) AS cleared,
     CASE WHEN drasi.trueNowOrLater(NOT i.acknowledged, drasi.listMax([
       startedMs, openedMs + (toInteger((timestamp() - openedMs) / $every) + 1) * toInteger($every)
     ])) THEN toInteger((timestamp() - openedMs) / $every) ELSE 0 END AS reminders
WHERE (cleared OR NOT i.acknowledged)
  AND (i.severity = 'critical' OR NOT EXISTS { MATCH (s:Silence) WHERE s.subject IS NULL OR s.subject = i.subject })
RETURN i.id AS incident, i.subject AS id, i.alarm AS kind, i.severity AS severity, cleared, reminders,
       CASE WHEN cleared AND i.acknowledged THEN 'Cleared: '
            WHEN cleared THEN 'Cleared, but not acknowledged: '
            WHEN i.severity = 'critical' THEN 'Critical: '
            WHEN reminders > 0 THEN 'Reminder: '
            ELSE '' END + i.message AS text
