apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "myriad.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "myriad.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "myriad.labels" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      serviceAccountName: {{ include "myriad.name" . }}
      # A Service called myriad would otherwise set MYRIAD_* variables.
      enableServiceLinks: false
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      priorityClassName: {{ quote .Values.priorityClassName }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "myriad.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: operator
          image: {{ include "myriad.image" . | quote }}
          command: [node, /app/dist/cli/main.js, operator]
          args:
            - --host=0.0.0.0
            - --namespace={{ .Release.Namespace }}
            - --lease={{ include "myriad.name" . }}
            - {{ print "--image=" (include "myriad.image" .) | quote }}
            - {{ print "--redis-image=" .Values.redisImage | quote }}
            {{- with .Values.imagePullSecrets }}
            - --pull-secrets={{ join "," . }}
            {{- end }}
            {{- with .Values.watchNamespaces }}
            - --watch={{ join "," . }}
            {{- end }}
            {{- with .Values.monitoring.namespace }}
            - --monitoring={{ . }}
            {{- end }}
          ports:
            - { name: http, containerPort: 8080 }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "myriad.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "myriad.selector" . | nindent 6 }}
