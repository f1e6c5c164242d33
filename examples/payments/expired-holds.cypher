// Unlike trueFor, trueLater asks about one instant: the status may change any number of times before it.
MATCH (p:Payment)
WHERE drasi.trueLater(p.status = 'auth', p.expires_at)
RETURN p.id AS id, p.amount AS amount, p.customer AS customer
