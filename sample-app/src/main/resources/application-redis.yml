# Keeps the emails filter in Redis. The counting and the windowed filter stay in memory.
# Instances that share a filter must share its source too: give each the same spring.datasource.url.
# The data is apart from the default profile's, whose snapshot of emails would lack the rows written here.
bloom:
  defaults:
    snapshot:
      location: data/redis/{name}.bloom
  filters:
    emails:
      backend: redis
      # A filter in Redis neither grows nor follows its table.
      expected-insertions: 500000
      max-staleness: ""
      trust-adds: true
      snapshot:
        enabled: false

spring:
  autoconfigure:
    exclude: ""
  datasource:
    url: jdbc:h2:file:./data/redis/signups;${sample.h2-options}
  data:
    redis:
      host: 127.0.0.1
      port: 6379
      repositories:
        enabled: false

management:
  health:
    redis:
      # Without Redis, lookups go to the database, and the bloom contributor says why.
      enabled: false
