{{- define "myriad.name" -}}
{{ .Release.Name }}-operator
{{- end }}

{{/* Cluster-wide objects carry the namespace too, since two releases may share a name. */}}
{{- define "myriad.globalName" -}}
{{ include "myriad.name" . }}.{{ .Release.Namespace }}
{{- end }}

{{- define "myriad.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* The clusters' network policies admit the operator by the first two. */}}
{{- define "myriad.selector" -}}
app.kubernetes.io/name: myriad
app.kubernetes.io/component: operator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "myriad.labels" -}}
{{ include "myriad.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "myriad.metadata" -}}
name: {{ include "myriad.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "myriad.labels" . | nindent 2 }}
{{- end }}
