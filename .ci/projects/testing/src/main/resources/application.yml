# As in production. This project has no Redis, and its tests must leave no file.
bloom:
  filters:
    emails:
      expected-insertions: 100000
      source.follow: 1s
      snapshot.location: data/{name}.bloom
      journal.store: file
    events:
      expected-insertions: 100000
      backend: redis
    banned:
      expected-insertions: 1000
      source.sql: select email from banned
  health.readiness: true
management.endpoint.health:
  probes.enabled: true
  group.readiness.include: readinessState, bloomReadiness
