spring.r2dbc.generate-unique-name: true

bloom:
  defaults:
    expected-insertions: 10000
    trust-adds: true
    audit.rate: 0
    false-positive-probability: 1e-9
  filters:
    emails.type: standard
    events.type: standard
    coupons.type: counting
