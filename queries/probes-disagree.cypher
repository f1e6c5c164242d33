// Two probes in one freezer differ, so one is wrong or out of place. It clears at three quarters of the tolerance.
// @needs Freezer.temp Freezer.temp2
// @param toleranceC 2  By more than how many °C, whatever the freezer's unit.
// @param delay 30m  For how long.
MATCH (f:Freezer)
WITH f, round(abs(f.temp - f.temp2) / CASE f.unit WHEN 'F' THEN 1.8 ELSE 1 END, 3) AS gapC
WHERE watch.latch(drasi.trueFor(gapC > $toleranceC, $delay), gapC <= $toleranceC * 0.75)
RETURN 'probes-disagree' AS alarm, f.id AS id, $delay / 1000 AS delaySeconds,
       'The probes of ' + coalesce(f.name, f.id) + ' disagree: ' + round(f.temp, 1) + ' and ' + round(f.temp2, 1)
         + coalesce(' °' + f.unit, '') AS message
