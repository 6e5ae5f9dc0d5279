bloom:
  defaults:
    snapshot:
      location: data/{name}.bloom
      interval: 10s
    rebuild:
      # How long a load waits for earlier adds. Every write here is a short transaction.
      grace: 3s
    audit:
      # So that the page shows the same each time. Leave it out in production: the audit then runs
      # every hundredth call that a guard would skip, and new guards start on probation.
      rate: 0
  filters:
    emails:
      # The @BloomKey in Account declares it. This is the one risk stated: the guard may miss another
      # writer's new row for this long. H2 has no change marker, so each read takes all keys.
      max-staleness: 30s
    blocked:
      type: counting
      expected-insertions: 10000
      # A counting filter cannot follow its table. Every write passes through Blocklist.
      trust-adds: true
      source:
        table: blocked
        column: email
    events:
      type: windowed
      window: 10m
      expected-insertions: 100000
      # A false positive drops an event, so the rate is far lower here.
      false-positive-probability: 0.000001
      # There is no table to catch up from after a crash.
      journal:
        store: file

server:
  address: 127.0.0.1

spring:
  autoconfigure:
    # Only the redis profile uses Redis.
    exclude: org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration
  datasource:
    # H2 writes each commit at once, and leaves closing the database to Spring.
    url: jdbc:h2:file:./data/signups;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: none
    properties:
      hibernate.jdbc.batch_size: 1000
  sql:
    init:
      mode: always
  mvc:
    problemdetails:
      enabled: true

management:
  endpoints:
    web:
      exposure:
        include: bloomfilters, health, metrics, prometheus
  endpoint:
    health:
      show-details: always
