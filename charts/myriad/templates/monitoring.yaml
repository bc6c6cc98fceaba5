{{- if .Values.monitoring.podMonitor }}
{{- $_ := required "monitoring.podMonitor needs monitoring.namespace, or network policies would keep Prometheus out" .Values.monitoring.namespace }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "myriad.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- if .Values.watchNamespaces }}
  namespaceSelector:
    matchNames: {{ append .Values.watchNamespaces .Release.Namespace | uniq | toJson }}
  {{- else }}
  namespaceSelector: { any: true }
  {{- end }}
  selector:
    matchLabels: { app.kubernetes.io/name: myriad }
  podMetricsEndpoints:
    - port: http
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_managed_by, __meta_kubernetes_pod_label_app_kubernetes_io_instance]
          regex: myriad-operator;(.+)
          targetLabel: parallel_cluster
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "myriad.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "myriad.metadata" . | nindent 2 }}
    grafana_dashboard: '1'
data:
  myriad.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
