# The operator's image, and that of every cluster that names none. Build it from the Dockerfile.
image:
  repository: myriad
  # Empty is the chart's appVersion.
  tag: ''
# Names of Secrets. They must also exist in each cluster's namespace.
imagePullSecrets: []
redisImage: redis:7.2-alpine

# One leads, and the others stand by.
replicas: 2
# The namespaces whose ParallelClusters it looks after, and the only ones it has rights in. Empty is all.
watchNamespaces: []

crd:
  # Turn off for a second release, or if crds/ is applied by other means.
  install: true

resources:
  requests: { cpu: 50m, memory: 192Mi }
  limits: { memory: 512Mi }
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ''
podAnnotations: {}

monitoring:
  # Prometheus's namespace, which the clusters' network policies then admit. The PodMonitor needs it.
  namespace: ''
  # For the PodMonitor and the rules, so that Prometheus selects them.
  labels: {}
  # These two need the Prometheus operator's resources.
  podMonitor: false
  alerts: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
