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

sample:
  # H2 writes each commit at once, and leaves closing the database to Spring. It only appends to its file:
  # a commit that goes into reused space is lost at kill -9.
  h2-options: WRITE_DELAY=0;REUSE_SPACE=FALSE;DB_CLOSE_ON_EXIT=FALSE

server:
  address: 127.0.0.1
  # So that an overlong address in a query gets the sample's own message.
  max-http-request-header-size: 64KB

spring:
  autoconfigure:
    # Only the redis profile uses Redis.
    exclude: org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration
  datasource:
    url: jdbc:h2:file:./data/signups;${sample.h2-options}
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
