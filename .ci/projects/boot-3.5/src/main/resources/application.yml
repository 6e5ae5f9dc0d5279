server.address: 127.0.0.1
spring:
  data.redis:
    host: 127.0.0.1
    repositories.enabled: false
  jpa.open-in-view: false

bloom:
  defaults:
    expected-insertions: 10000
    false-positive-probability: 1e-9
    rebuild.grace: 0s
    audit.rate: 0
  filters:
    emails:
      source.follow: 200ms
      max-staleness: 2s
    coupons:
      type: counting
      trust-adds: true
      source.sql: select code from coupons
    events:
      type: windowed
      window: 24h
    visits:

management:
  endpoints.web.exposure.include: health,bloomfilters,metrics
  endpoint:
    bloomfilters.access: unrestricted
    health.show-details: always
  health.redis.enabled: false
