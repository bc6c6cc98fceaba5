groups:
  - name: myriad
    rules:
      - alert: MyriadOperatorHasNoLeader
        expr: absent(myriad_operator_leading == 1)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No operator leads, so engines neither scale nor wake.
      - alert: MyriadClusterNotReady
        expr: myriad_operator_cluster_ready == 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.cluster_namespace }}/{{ $labels.parallel_cluster }} is not ready. Its conditions say why.'
      - alert: MyriadEnginesMissing
        expr: myriad_operator_engines_ready < myriad_operator_engines_desired
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.cluster_namespace }}/{{ $labels.parallel_cluster }} has fewer engine pods than it wants.'
      - alert: MyriadMirrorBehind
        expr: myriad_operator_mirror_lag_seconds > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The mirror of {{ $labels.cluster_namespace }}/{{ $labels.parallel_cluster }} is over a minute behind.'
      - alert: MyriadQueriesFallingBack
        expr: sum by (namespace, parallel_cluster) (rate(myriad_fallbacks_total{fault=~"resources|outside|bug"}[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'The engines of {{ $labels.namespace }}/{{ $labels.parallel_cluster }} fail to answer heavy queries.'
