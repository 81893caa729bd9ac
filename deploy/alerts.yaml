# Example alert rules for Prometheus. To use them in a PrometheusRule, make this file its `spec`.
# A server with --alertmanager sends its incidents itself, and then does not need the rules about findings and flapping.
groups:
  - name: flapscope
    rules:
      - alert: FlapscopeCriticalFinding
        expr: flapscope_ongoing_findings{severity="critical"} > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: '{{ or $labels.object "An object" }} in {{ $labels.cluster }} has a critical {{ $labels.kind }} finding.'
          # The metric has a link if the server has a --public-url.
          link: '{{ $labels.link }}'
      - alert: FlapscopeOperatorFlapping
        expr: flapscope_transitions{condition=~"Available|Degraded"} >= 6
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.condition }} of {{ $labels.operator }} in {{ $labels.cluster }} changed {{ $value }} times in an hour.'
      - alert: FlapscopeControllersFighting
        expr: flapscope_ongoing_findings{kind=~"write-fight|hot-loop|conflict-storm", severity="warning"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '{{ or $labels.object "An object" }} in {{ $labels.cluster }} has a {{ $labels.kind }} finding.'
          link: '{{ $labels.link }}'
      - alert: FlapscopeCollectorDown
        # A resource that the watch can do without and has never had is no failure. It is in flapscope_unwatched.
        expr: flapscope_collector_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '"{{ $labels.collector }}" does not work for {{ $labels.cluster }}. Its page says why.'
      - alert: FlapscopeStoreDamaged
        # The other metrics are read from the store, so damage may instead make the scrape fail. Alert on `up` too.
        expr: flapscope_store_damaged == 1
        labels:
          severity: critical
        annotations:
          summary: Flapscope's store is damaged. Restore a backup.
      - alert: FlapscopeNoData
        expr: time() - flapscope_last_observation_timestamp_seconds > 600
        labels:
          severity: warning
        annotations:
          summary: 'Flapscope has seen nothing of {{ $labels.cluster }} for over 10 minutes.'
      - alert: FlapscopeRefusingAuditEvents
        expr: sum(rate(flapscope_http_requests_total{route="audit", code=~"429|5.."}[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Flapscope is overloaded or its disk is full, and senders will drop audit events.
