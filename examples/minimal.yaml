# First: kubectl create secret generic shop-mysql --from-literal=username=myriad --from-literal=password=...
# Clients then connect to shop-online:3306 and shop-offline:3306 with their own MySQL accounts.
apiVersion: myriad.dev/v1alpha1
kind: ParallelCluster
metadata:
  name: shop
spec:
  source:
    host: mysql.default.svc
    secretName: shop-mysql
    databases: [shop]
