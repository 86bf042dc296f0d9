# Each alert has an entry in docs/runbook.md, and a test in tests/deploy/rules_test.yml. The job must be `airlane`.
groups:
  - name: airlane-records
    rules:
      - record: instance:airlane_paths:rate2m
        expr: sum by (instance) (rate(airlane_paths_total[2m]))
      - record: instance:airlane_worker_use:ratio2m
        expr: |
          sum by (instance) (rate(airlane_worker_busy_seconds_total[2m])) / sum by (instance) (airlane_workers)
      - record: instance:airlane_queue_wait_seconds:p99
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(airlane_queue_wait_seconds_bucket[2m])))
      - record: instance:airlane_tick_seconds:p99
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(airlane_tick_duration_seconds_bucket[2m])))
      - record: instance:airlane_store_write_seconds:p99
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(airlane_store_write_duration_seconds_bucket[2m])))
      - record: instance:airlane_store_failures:rate2m
        expr: sum by (instance) (rate(airlane_store_failures_total[2m]))
      - record: instance:airlane_failed_calls:ratio2m
        expr: |
          (
            sum by (instance) (rate(airlane_request_duration_seconds_count{code=~"INTERNAL|DATA_LOSS|UNKNOWN|DEADLINE_EXCEEDED"}[2m]))
            or 0 * sum by (instance) (rate(airlane_request_duration_seconds_count[2m]))
          ) / sum by (instance) (rate(airlane_request_duration_seconds_count[2m]))
      - record: instance:airlane_denied_calls:ratio2m
        expr: |
          (
            sum by (instance) (rate(airlane_request_duration_seconds_count{code=~"UNAUTHENTICATED|PERMISSION_DENIED"}[2m]))
            or 0 * sum by (instance) (rate(airlane_request_duration_seconds_count[2m]))
          ) / sum by (instance) (rate(airlane_request_duration_seconds_count[2m]))
      - record: instance:airlane_refusals:rate2m
        expr: |
          sum by (instance) (
            rate(airlane_refused_stream_requests_total[2m])
            or rate(airlane_request_duration_seconds_count{code="RESOURCE_EXHAUSTED"}[2m])
          )
      - record: instance:airlane_map_memory:ratio
        expr: sum by (instance) (airlane_map_memory_bytes) / sum by (instance) (airlane_map_memory_budget_bytes)

  - name: airlane-alerts
    rules:
      - alert: AirlaneDown
        expr: up{job="airlane"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes"
          runbook: docs/runbook.md#airlanedown
      - alert: AirlaneAbsent
        expr: absent(up{job="airlane"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Prometheus knows of no Airlane server
          runbook: docs/runbook.md#airlaneabsent
      - alert: AirlaneStoreDown
        expr: airlane_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} finds Redis away or full, and refuses updates"
          runbook: docs/runbook.md#airlanestoredown
      - alert: AirlaneStoreRefusesUpdates
        expr: instance:airlane_store_failures:rate2m > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot store updates"
          runbook: docs/runbook.md#airlanestorerefusesupdates
      - alert: AirlaneWorldsUnloadable
        expr: airlane_unloadable_worlds > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has stored worlds that it cannot load"
          runbook: docs/runbook.md#airlaneworldsunloadable
      - alert: AirlaneCallsFail
        expr: instance:airlane_failed_calls:ratio2m > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails over 1% of its calls"
          runbook: docs/runbook.md#airlanecallsfail
      - alert: AirlaneRefusesWork
        expr: instance:airlane_refusals:rate2m > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses work for lack of room"
          runbook: docs/runbook.md#airlanerefuseswork
      - alert: AirlaneWorkersBusy
        expr: instance:airlane_worker_use:ratio2m > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps its workers over 80% busy"
          runbook: docs/runbook.md#airlaneworkersbusy
      - alert: AirlaneSearchesWait
        expr: instance:airlane_queue_wait_seconds:p99 > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} makes searches wait over 50 ms"
          runbook: docs/runbook.md#airlanesearcheswait
      - alert: AirlaneTicksSlow
        expr: instance:airlane_tick_seconds:p99 > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes over 50 ms to apply ticks"
          runbook: docs/runbook.md#airlaneticksslow
      - alert: AirlaneStoreSlow
        expr: instance:airlane_store_write_seconds:p99 > 0.025
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} waits over 25 ms for its store"
          runbook: docs/runbook.md#airlanestoreslow
      - alert: AirlaneMapMemoryFull
        expr: instance:airlane_map_memory:ratio > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used over 90% of its memory for maps"
          runbook: docs/runbook.md#airlanemapmemoryfull
      - alert: AirlaneCallsDenied
        expr: instance:airlane_denied_calls:ratio2m > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} denies over 5% of its calls"
          runbook: docs/runbook.md#airlanecallsdenied
      - alert: AirlaneCredentialsStale
        expr: airlane_credentials_stale == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot read its new tokens or certificates"
          runbook: docs/runbook.md#airlanecredentialsstale
