{{- define "myriad.rules" -}}
- apiGroups: [myriad.dev]
  resources: [parallelclusters]
  verbs: [list, watch]
- apiGroups: [myriad.dev]
  resources: [parallelclusters/status]
  verbs: [patch]
# Where owner references are policed, setting one takes the right to delete.
- apiGroups: ['']
  resources: [configmaps, persistentvolumeclaims, services]
  verbs: &manage [get, list, watch, create, patch, delete]
- apiGroups: [apps]
  resources: [deployments, statefulsets]
  verbs: *manage
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: *manage
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: *manage
- apiGroups: ['']
  resources: [secrets]
  verbs: [get, create, patch]
# To mark which engine pods a scale-in should remove.
- apiGroups: ['']
  resources: [pods]
  verbs: [patch]
- apiGroups: ['']
  resources: [events]
  verbs: [create]
{{- end }}

{{- define "myriad.subjects" -}}
- kind: ServiceAccount
  name: {{ include "myriad.name" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "myriad.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "myriad.metadata" . | nindent 2 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "myriad.name" . }}]
    verbs: [get, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "myriad.metadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "myriad.name" . }}
subjects:
  {{- include "myriad.subjects" . | nindent 2 }}
{{- range $namespace := .Values.watchNamespaces | default (list "") }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ include "myriad.globalName" $ }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "myriad.labels" $ | nindent 4 }}
rules:
  {{- include "myriad.rules" $ | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ include "myriad.globalName" $ }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "myriad.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ include "myriad.globalName" $ }}
subjects:
  {{- include "myriad.subjects" $ | nindent 2 }}
{{- end }}
