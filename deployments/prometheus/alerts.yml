groups:
  - name: shopbell
    rules:
      - alert: ShopbellReplicaDown
        expr: up{job="shopbell"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes."

      - alert: ShopbellDatabaseAway
        expr: shopbell_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database, so it refuses commands."

      - alert: ShopbellConsumerHalted
        expr: max by (consumer) (shopbell_consumer_halted) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.consumer }} has stopped. GET /v1/status says why."

      - alert: ShopbellConsumerStalled
        expr: max by (consumer) (shopbell_consumer_lag) > 0
          unless sum by (consumer) (rate(shopbell_consumed_events_total[1m])) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.consumer }} has events waiting and takes none. Is Redis up?"

      - alert: ShopbellConsumerBehind
        expr: max by (consumer) (shopbell_consumer_lag) > 10000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.consumer }} is {{ $value }} events behind."

      - alert: ShopbellEventsParked
        expr: max by (consumer) (shopbell_consumer_parked) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.consumer }} has parked {{ $value }} events."

      - alert: ShopbellErrors
        expr: sum(rate(shopbell_http_requests_total{status=~"5.."}[5m])) / sum(rate(shopbell_http_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail."

      - alert: ShopbellShedding
        expr: sum(rate(shopbell_http_requests_total{code="overloaded"}[1m])) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Commands arrive faster than they are committed."

      - alert: ShopbellSlowCommits
        expr: histogram_quantile(0.99, sum by (le, module) (rate(shopbell_commit_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Commits of {{ $labels.module }} take over a second."

      - alert: ShopbellTimersLate
        expr: histogram_quantile(0.9, sum by (le, timer) (rate(shopbell_timer_lateness_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.timer }} fires over five seconds late."
