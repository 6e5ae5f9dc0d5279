bloom:
  defaults:
    expected-insertions: 1000
    rebuild.grace: 0s
    trust-adds: true
    audit.rate: 0
  filters:
    plain:
      ignore-case: true
    counting:
      type: counting
      snapshot.location: ${directory}/counting.bloom
    scalable:
      type: scalable
      memory: 4KB
    windowed:
      type: windowed
      window: 1h
    unavailable:
      source.bean: unavailableSource
    crashed:
      snapshot.location: ${directory}/crashed.bloom
    unsaved:
      snapshot:
        location: ${directory}/lost/unsaved.bloom
        on-shutdown: false
    followed:
      source.follow: 1s
      max-staleness: 1h
      audit.rate: 1
      snapshot.location: ${directory}/followed.bloom
    journalled:
      journal.store: file
      snapshot.location: ${directory}/journalled.bloom
    tenants:
      template: true

server:
  address: 127.0.0.1
  port: 0

spring:
  autoconfigure.exclude:
    - org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration
    - org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration
  main.banner-mode: "off"

# The failures here are intended.
logging.level.dev.bloomstarter: "off"

management:
  endpoints.web.exposure.include: bloomfilters, health
  endpoint:
    bloomfilters.access: unrestricted
    health.show-details: always
