# No source: the store owns its tables. The one account is root, whose password is generated:
#   kubectl get secret warehouse-myriad -o jsonpath='{.data.root-password}' | base64 -d
apiVersion: myriad.dev/v1alpha1
kind: ParallelCluster
metadata:
  name: warehouse
spec:
  endpoints:
    - { name: sql, workload: offline }
  autoscaling: { minReplicas: 0, maxReplicas: 2 }
