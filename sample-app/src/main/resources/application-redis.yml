# Keeps the emails filter in Redis. The counting and the windowed filter stay in memory.
# Instances that share a filter must share its source too: give each the same spring.datasource.url.
bloom:
  filters:
    emails:
      backend: redis
      snapshot:
        enabled: false

spring:
  autoconfigure:
    exclude: ""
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
