// A zone's daily check was not signed in time. It stands until someone signs that zone, and each further miss alarms anew.
// A config that sets times under `checks` has this rule without naming it.
// @needs MissedCheck.dueBy
// @param notice false  Whether it is only a notice, which sounds no siren and is not escalated.
MATCH (c:MissedCheck)
RETURN 'check-missed' AS alarm, c.subject AS id, c.since AS since, c.day + ' ' + c.check AS group, $notice AS notice,
       'The check "' + c.check + '"' + coalesce(' of ' + c.zone, '') + ' was not signed by ' + c.dueBy
         + CASE WHEN c.count > 1 THEN ' (' + toInteger(c.count) + ' missed in a row)' ELSE '' END AS message
