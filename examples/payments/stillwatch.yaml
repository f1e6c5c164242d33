# A payment that is still on hold when its authorisation expires. Try it with:
#   mosquitto_pub -q 1 -t payments/p1 \
#     -m '{"status": "auth", "amount": 25, "customer": "c7", "expires_at": "2030-01-01T12:15:00Z"}'

gateway:
  id: payments

broker:
  port: 1883

sources:
  - id: checkout
    kind: mqtt
    topics:
      - topic: payments/{id}
        label: Payment
        fields:
          status: { type: string }
          amount: {}
          customer: { type: string }
          expires_at: { type: datetime }

queries:
  - id: expired-holds
    file: expired-holds.cypher

reactions:
  - id: log
    kind: log
    queries: [expired-holds]
