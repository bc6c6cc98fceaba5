# Analytics gets few engines by day, none when idle, and many at night and on weekends.
apiVersion: myriad.dev/v1alpha1
kind: ParallelCluster
metadata:
  name: shop
spec:
  source:
    host: mysql-primary.default.svc
    secretName: shop-mysql
    databases: [shop]
    replicas:
      - { name: reporting, host: mysql-replica.default.svc }
  store:
    volume: { size: 100Gi }
  engine:
    resources:
      requests: { cpu: 4, memory: 16Gi }
      limits: { memory: 16Gi }
  endpoints:
    - name: online
      maxNodes: 1
    - name: offline
      workload: offline
      mode: read-only
      fallback: error
      parameters: { parallel_workers_policy: MULTI_NODES }
  autoscaling:
    minReplicas: 0
    maxReplicas: 4
    windows:
      - name: night
        start: '22:00'
        end: '06:00'
        timeZone: Europe/Berlin
        minReplicas: 2
        maxReplicas: 16
      - name: weekend
        days: [Sat, Sun]
        start: '00:00'
        end: '24:00'
        timeZone: Europe/Berlin
        maxReplicas: 12
    onlineLimits:
      - { selectsPerSecond: 5000, maxReplicas: 2 }
