# Unit tests for alerts.yaml. Run them with: promtool test rules deploy/alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: 'flapscope_ongoing_findings{cluster="a", kind="unavailable", severity="critical", object="clusteroperator/dns", incident="i1", link="https://flapscope.example.com/clusters/a/incidents/i1"}'
        values: 1x20
      - series: 'flapscope_ongoing_findings{cluster="a", kind="write-fight", severity="warning", object="configmaps/shop/cart", incident="i2"}'
        values: 1x20
      - { series: 'flapscope_ongoing_findings{cluster="a", kind="hot-loop", severity="warning"}', values: 3x20 }
      - { series: 'flapscope_ongoing_findings{cluster="b", kind="degraded", severity="warning"}', values: 1x20 }
      - { series: 'flapscope_transitions{cluster="a", operator="dns", condition="Available"}', values: 6x20 }
      - { series: 'flapscope_transitions{cluster="a", operator="dns", condition="Degraded"}', values: 5x20 }
      - { series: 'flapscope_transitions{cluster="a", operator="dns", condition="Progressing"}', values: 9x20 }
      - { series: 'flapscope_collector_up{cluster="a", collector="watch clusteroperators"}', values: 0x20 }
      - { series: 'flapscope_unwatched{cluster="a", resource="clusterserviceversions"}', values: 1x20 }
      - { series: 'flapscope_collector_up{cluster="b", collector="watch clusterserviceversions"}', values: 0x20 }
      - { series: 'flapscope_collector_up{cluster="b", collector="webhook"}', values: 1x20 }
      - { series: 'flapscope_last_observation_timestamp_seconds{cluster="a"}', values: 0x20 }
      - { series: 'flapscope_last_observation_timestamp_seconds{cluster="b"}', values: 0+60x20 }
      - { series: 'flapscope_http_requests_total{route="audit", code="429"}', values: 0+5x20 }
    alert_rule_test:
      - alertname: FlapscopeCriticalFinding
        eval_time: 2m
        exp_alerts:
          - exp_labels:
              cluster: a
              kind: unavailable
              severity: critical
              object: clusteroperator/dns
              incident: i1
              link: https://flapscope.example.com/clusters/a/incidents/i1
            exp_annotations:
              summary: clusteroperator/dns in a has a critical unavailable finding.
              link: https://flapscope.example.com/clusters/a/incidents/i1
      - alertname: FlapscopeOperatorFlapping
        eval_time: 1m
        exp_alerts:
          - exp_labels: { cluster: a, operator: dns, condition: Available, severity: warning }
            exp_annotations: { summary: Available of dns in a changed 6 times in an hour. }
      - { alertname: FlapscopeControllersFighting, eval_time: 4m }
      - alertname: FlapscopeControllersFighting
        eval_time: 6m
        exp_alerts:
          - exp_labels: { cluster: a, kind: write-fight, severity: warning, object: configmaps/shop/cart, incident: i2 }
            exp_annotations: { summary: configmaps/shop/cart in a has a write-fight finding., link: '' }
          - exp_labels: { cluster: a, kind: hot-loop, severity: warning }
            exp_annotations: { summary: An object in a has a hot-loop finding., link: '' }
      - { alertname: FlapscopeCollectorDown, eval_time: 4m }
      - alertname: FlapscopeCollectorDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: { cluster: a, collector: watch clusteroperators, severity: warning }
            exp_annotations: { summary: '"watch clusteroperators" does not work for a. Its page says why.' }
          - exp_labels: { cluster: b, collector: watch clusterserviceversions, severity: warning }
            exp_annotations: { summary: '"watch clusterserviceversions" does not work for b. Its page says why.' }
      - { alertname: FlapscopeNoData, eval_time: 9m }
      - alertname: FlapscopeNoData
        eval_time: 11m
        exp_alerts:
          - exp_labels: { cluster: a, severity: warning }
            exp_annotations: { summary: Flapscope has seen nothing of a for over 10 minutes. }
      - { alertname: FlapscopeRefusingAuditEvents, eval_time: 5m }
      - alertname: FlapscopeRefusingAuditEvents
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Flapscope is overloaded or its disk is full, and senders will drop audit events.
  - interval: 1m
    input_series:
      - { series: flapscope_store_damaged, values: 0 0 1 }
    alert_rule_test:
      - { alertname: FlapscopeStoreDamaged, eval_time: 1m }
      - alertname: FlapscopeStoreDamaged
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Flapscope's store is damaged. Restore a backup. }
