bloom:
  defaults:
    snapshot:
      location: ${data:data}/{name}.bloom
      interval: 1m
  filters:
    seen:
      template: true
      expected-insertions: 10000
      max-filters: 3
    customers:
      template: true
      expected-insertions: 10000
      trust-adds: true
      source:
        sql: select email from customers where tenant = :id
management:
  endpoints.web.exposure.include: bloomfilters, health, metrics
  endpoint.health.show-details: always
server.address: 127.0.0.1
