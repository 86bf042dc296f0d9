# For `promtool test rules`. In each test one instance is in trouble, and another is not.
rule_files: [../../deploy/prometheus/rules.yml]
group_eval_order: [airlane-records, airlane-alerts]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="airlane",instance="bad"}', values: 0x30}
      - {series: 'up{job="airlane",instance="good"}', values: 1x30}
    alert_rule_test:
      - {alertname: AirlaneDown, eval_time: 1m, exp_alerts: []}
      - alertname: AirlaneDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, job: airlane, severity: critical}
            exp_annotations:
              summary: bad does not answer scrapes
              runbook: docs/runbook.md#airlanedown
  - interval: 1m
    input_series:
      - {series: 'up{job="airlane",instance="gone"}', values: 1x10 stale}
      - {series: 'up{job="other",instance="good"}', values: 1x30}
    alert_rule_test:
      - {alertname: AirlaneAbsent, eval_time: 10m, exp_alerts: []}
      - alertname: AirlaneAbsent
        eval_time: 14m
        exp_alerts:
          - exp_labels: {job: airlane, severity: critical}
            exp_annotations:
              summary: Prometheus knows of no Airlane server
              runbook: docs/runbook.md#airlaneabsent
  - interval: 1m
    input_series:
      - {series: 'airlane_store_up{job="airlane",instance="bad"}', values: 0x30}
      - {series: 'airlane_store_up{job="airlane",instance="good"}', values: 1x30}
    alert_rule_test:
      - {alertname: AirlaneStoreDown, eval_time: 0m, exp_alerts: []}
      - alertname: AirlaneStoreDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, job: airlane, severity: critical}
            exp_annotations:
              summary: bad finds Redis away or full, and refuses updates
              runbook: docs/runbook.md#airlanestoredown
  - interval: 1m
    input_series:
      - {series: 'airlane_store_failures_total{job="airlane",instance="bad"}', values: 0+5x30}
      - {series: 'airlane_store_failures_total{job="airlane",instance="good"}', values: 7x30}
    alert_rule_test:
      - {alertname: AirlaneStoreRefusesUpdates, eval_time: 2m, exp_alerts: []}
      - alertname: AirlaneStoreRefusesUpdates
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations:
              summary: bad cannot store updates
              runbook: docs/runbook.md#airlanestorerefusesupdates
  - interval: 1m
    input_series:
      - {series: 'airlane_unloadable_worlds{job="airlane",instance="bad"}', values: 2x30}
      - {series: 'airlane_unloadable_worlds{job="airlane",instance="good"}', values: 0x30}
    alert_rule_test:
      - {alertname: AirlaneWorldsUnloadable, eval_time: 0m, exp_alerts: []}
      - alertname: AirlaneWorldsUnloadable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, job: airlane, severity: critical}
            exp_annotations:
              summary: bad has stored worlds that it cannot load
              runbook: docs/runbook.md#airlaneworldsunloadable
  - interval: 1m
    input_series:
      - {series: 'airlane_request_duration_seconds_count{job="airlane",instance="bad",code="OK"}', values: 0+600x30}
      - {series: 'airlane_request_duration_seconds_count{job="airlane",instance="good",code="OK"}', values: 0+600x30}
      - {series: 'airlane_request_duration_seconds_count{job="airlane",instance="bad",code="INTERNAL"}', values: 0+600x30}
    alert_rule_test:
      - {alertname: AirlaneCallsFail, eval_time: 4m, exp_alerts: []}
      - alertname: AirlaneCallsFail
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations:
              summary: bad fails over 1% of its calls
              runbook: docs/runbook.md#airlanecallsfail
  - interval: 1m
    input_series:
      - {series: 'airlane_refused_stream_requests_total{job="airlane",instance="bad"}', values: 0+600x30}
      - {series: 'airlane_refused_stream_requests_total{job="airlane",instance="good"}', values: 0+6x30}
    alert_rule_test:
      - {alertname: AirlaneRefusesWork, eval_time: 4m, exp_alerts: []}
      - alertname: AirlaneRefusesWork
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: bad refuses work for lack of room
              runbook: docs/runbook.md#airlanerefuseswork
  - interval: 1m
    input_series:
      - {series: 'airlane_workers{job="airlane",instance="bad"}', values: 2x30}
      - {series: 'airlane_workers{job="airlane",instance="good"}', values: 2x30}
      - {series: 'airlane_worker_busy_seconds_total{job="airlane",instance="bad"}', values: 0+110x30}
      - {series: 'airlane_worker_busy_seconds_total{job="airlane",instance="good"}', values: 0+80x30}
    alert_rule_test:
      - {alertname: AirlaneWorkersBusy, eval_time: 9m, exp_alerts: []}
      - alertname: AirlaneWorkersBusy
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: bad keeps its workers over 80% busy
              runbook: docs/runbook.md#airlaneworkersbusy
  - interval: 1m
    input_series:
      - {series: 'airlane_queue_wait_seconds_bucket{job="airlane",instance="bad",le="0.01"}', values: 0x30}
      - {series: 'airlane_queue_wait_seconds_bucket{job="airlane",instance="good",le="0.01"}', values: 0+600x30}
      - {series: 'airlane_queue_wait_seconds_bucket{job="airlane",instance="bad",le="0.25"}', values: 0+600x30}
      - {series: 'airlane_queue_wait_seconds_bucket{job="airlane",instance="good",le="0.25"}', values: 0+600x30}
      - {series: 'airlane_queue_wait_seconds_bucket{job="airlane",instance="bad",le="+Inf"}', values: 0+600x30}
      - {series: 'airlane_queue_wait_seconds_bucket{job="airlane",instance="good",le="+Inf"}', values: 0+600x30}
    alert_rule_test:
      - {alertname: AirlaneSearchesWait, eval_time: 4m, exp_alerts: []}
      - alertname: AirlaneSearchesWait
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: bad makes searches wait over 50 ms
              runbook: docs/runbook.md#airlanesearcheswait
  - interval: 1m
    input_series:
      - {series: 'airlane_tick_duration_seconds_bucket{job="airlane",instance="bad",le="0.01"}', values: 0x30}
      - {series: 'airlane_tick_duration_seconds_bucket{job="airlane",instance="good",le="0.01"}', values: 0+600x30}
      - {series: 'airlane_tick_duration_seconds_bucket{job="airlane",instance="bad",le="0.25"}', values: 0+600x30}
      - {series: 'airlane_tick_duration_seconds_bucket{job="airlane",instance="good",le="0.25"}', values: 0+600x30}
      - {series: 'airlane_tick_duration_seconds_bucket{job="airlane",instance="bad",le="+Inf"}', values: 0+600x30}
      - {series: 'airlane_tick_duration_seconds_bucket{job="airlane",instance="good",le="+Inf"}', values: 0+600x30}
    alert_rule_test:
      - {alertname: AirlaneTicksSlow, eval_time: 4m, exp_alerts: []}
      - alertname: AirlaneTicksSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: bad takes over 50 ms to apply ticks
              runbook: docs/runbook.md#airlaneticksslow
  - interval: 1m
    input_series:
      - {series: 'airlane_store_write_duration_seconds_bucket{job="airlane",instance="bad",le="0.01"}', values: 0x30}
      - {series: 'airlane_store_write_duration_seconds_bucket{job="airlane",instance="good",le="0.01"}', values: 0+600x30}
      - {series: 'airlane_store_write_duration_seconds_bucket{job="airlane",instance="bad",le="0.25"}', values: 0+600x30}
      - {series: 'airlane_store_write_duration_seconds_bucket{job="airlane",instance="good",le="0.25"}', values: 0+600x30}
      - {series: 'airlane_store_write_duration_seconds_bucket{job="airlane",instance="bad",le="+Inf"}', values: 0+600x30}
      - {series: 'airlane_store_write_duration_seconds_bucket{job="airlane",instance="good",le="+Inf"}', values: 0+600x30}
    alert_rule_test:
      - {alertname: AirlaneStoreSlow, eval_time: 9m, exp_alerts: []}
      - alertname: AirlaneStoreSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: bad waits over 25 ms for its store
              runbook: docs/runbook.md#airlanestoreslow
  - interval: 1m
    input_series:
      - {series: 'airlane_map_memory_budget_bytes{job="airlane",instance="bad"}', values: 100x30}
      - {series: 'airlane_map_memory_budget_bytes{job="airlane",instance="good"}', values: 100x30}
      - {series: 'airlane_map_memory_bytes{job="airlane",instance="bad",map="m"}', values: 95x30}
      - {series: 'airlane_map_memory_bytes{job="airlane",instance="good",map="m"}', values: 85x30}
    alert_rule_test:
      - {alertname: AirlaneMapMemoryFull, eval_time: 14m, exp_alerts: []}
      - alertname: AirlaneMapMemoryFull
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: bad has used over 90% of its memory for maps
              runbook: docs/runbook.md#airlanemapmemoryfull
  - interval: 1m
    input_series:
      - {series: 'airlane_request_duration_seconds_count{job="airlane",instance="bad",code="OK"}', values: 0+600x30}
      - {series: 'airlane_request_duration_seconds_count{job="airlane",instance="good",code="OK"}', values: 0+600x30}
      - {series: 'airlane_request_duration_seconds_count{job="airlane",instance="bad",code="UNAUTHENTICATED"}', values: 0+600x30}
    alert_rule_test:
      - {alertname: AirlaneCallsDenied, eval_time: 9m, exp_alerts: []}
      - alertname: AirlaneCallsDenied
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: bad denies over 5% of its calls
              runbook: docs/runbook.md#airlanecallsdenied
  - interval: 1m
    input_series:
      - {series: 'airlane_credentials_stale{job="airlane",instance="bad"}', values: 1x30}
      - {series: 'airlane_credentials_stale{job="airlane",instance="good"}', values: 0x30}
    alert_rule_test:
      - {alertname: AirlaneCredentialsStale, eval_time: 4m, exp_alerts: []}
      - alertname: AirlaneCredentialsStale
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, job: airlane, severity: warning}
            exp_annotations:
              summary: bad cannot read its new tokens or certificates
              runbook: docs/runbook.md#airlanecredentialsstale
