# Alerts for Bloom filters. List this file under rule_files in prometheus.yml.
groups:
  - name: bloom-filters
    rules:
      # At capacity the estimate hovers around the target, hence the margin.
      - alert: BloomFilterErrorRateOverTarget
        expr: bloom_filter_false_positive_estimated > 1.2 * bloom_filter_false_positive_target
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} is over capacity
          description: Its false-positive rate is {{ $value | humanizePercentage }}. Raise expected-insertions, or rebuild it.

      - alert: BloomFilterSavesFailing
        expr: bloom_snapshot_failing == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} cannot be saved
          description: See snapshot.lastError at /actuator/bloomfilters/{{ $labels.filter }}.

      # An idle filter skips its saves, so its snapshot ages without harm. This fires only when
      # changes have waited for a whole hour. Keep both times above snapshot.interval.
      - alert: BloomFilterSnapshotTooOld
        expr: bloom_snapshot_age_seconds > 3600 and bloom_snapshot_unsaved_changes > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} has long had unsaved changes
          description: Its snapshot is {{ $value | humanizeDuration }} old. Check snapshot.interval and the store.

      - alert: BloomFilterSourceFailing
        expr: bloom_filter_source_failing == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} could not be loaded or rebuilt
          description: See source.lastError at /actuator/bloomfilters/{{ $labels.filter }}.

      - alert: BloomFilterJournalFailing
        expr: bloom_journal_failing == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} cannot write its journal
          description: Adds fail, or a crash would lose them. See journal.lastError at /actuator/bloomfilters/{{ $labels.filter }}.

      # For the default journal.max-size. It takes no more at twice that.
      - alert: BloomFilterJournalLarge
        expr: bloom_journal_size_bytes > 25e6 and bloom_journal_size_bytes > 1.5 * bloom_filter_memory_bytes
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The journal of Bloom filter {{ $labels.filter }} on {{ $labels.instance }} is not being cut
          description: See state and snapshot at /actuator/bloomfilters/{{ $labels.filter }}.

      # Keep the limit above source.follow.
      - alert: BloomFilterStale
        expr: bloom_filter_staleness_seconds > 30
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} is not keeping up with its source
          description: It is {{ $value | humanizeDuration }} behind. See reason at /actuator/bloomfilters/{{ $labels.filter }}.

      - alert: BloomFilterFalseNegative
        expr: increase(bloom_filter_guard_false_negatives_total[1h]) > 0 or increase(bloom_filter_source_contradictions_total[1h]) > 0
        labels:
          severity: critical
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} has called a real row absent
          description: Its guards skip nothing now. Fix the cause that its health names, then resume it.

      # Keep the time above that of a full load from the source.
      - alert: BloomFilterUnready
        expr: bloom_filter_ready == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} is not ready
          description: See state and reason at /actuator/bloomfilters/{{ $labels.filter }}.

      # A new guard passes until its method has found a row. Keep the time above that.
      - alert: BloomFilterGuardPassing
        expr: bloom_filter_guard_passing > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A guard of Bloom filter {{ $labels.filter }} on {{ $labels.instance }} skips nothing
          description: See guard.passing at /actuator/bloomfilters/{{ $labels.filter }}.

      - alert: BloomFilterEventsUnchecked
        expr: rate(bloom_filter_once_untrusted_total[5m]) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} lets repeated events run
          description: It is unready or too full. See its reason at /actuator/health.

      # A hundred errors at least, so that chance does not raise it.
      - alert: BloomFilterErrorRateFarAboveEstimate
        expr: >-
          increase(bloom_filter_guard_false_positives_total[30m]) > 100
          and increase(bloom_filter_guard_false_positives_total[30m])
            / (increase(bloom_filter_guard_false_positives_total[30m]) + increase(bloom_filter_guard_spared_total[30m]))
            > 5 * bloom_filter_false_positive_estimated
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Bloom filter {{ $labels.filter }} on {{ $labels.instance }} errs far more often than its fill explains
          description: It holds keys of deleted rows, which a rebuild sheds, or a few keys are asked for very often.
