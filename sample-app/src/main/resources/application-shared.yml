# Shares the events filter through a journal in Redis, so a repeat is dropped whichever instance gets it.
# Start each instance in a directory of its own, where it keeps its database and its other two filters.
bloom:
  filters:
    events:
      journal:
        store: redis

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
      # The bloom contributor says when Redis is down.
      enabled: false
