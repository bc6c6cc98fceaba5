# A throwaway source for trying minimal.yaml: a MariaDB with a million sales, which it loses when its pod goes.
apiVersion: v1
kind: Secret
metadata:
  name: shop-mysql
stringData: { username: root, password: example-only }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: mysql
data:
  shop.sql: |
    CREATE TABLE sales (id INT PRIMARY KEY, region INT NOT NULL, amount DECIMAL(8, 2) NOT NULL);
    INSERT INTO sales SELECT seq, seq % 5, seq % 9973 / 100 FROM seq_1_to_1000000;
---
apiVersion: v1
kind: Pod
metadata:
  name: mysql
  labels: { app: mysql }
spec:
  containers:
    - name: mariadb
      image: mariadb:10.11
      args: [--log-bin, --binlog-format=ROW, --binlog-row-metadata=FULL]
      env:
        - { name: MARIADB_DATABASE, value: shop }
        - name: MARIADB_ROOT_PASSWORD
          valueFrom: { secretKeyRef: { name: shop-mysql, key: password } }
      readinessProbe: { tcpSocket: { port: 3306 } }
      volumeMounts:
        - { name: setup, mountPath: /docker-entrypoint-initdb.d }
  volumes:
    - { name: setup, configMap: { name: mysql } }
---
apiVersion: v1
kind: Service
metadata:
  name: mysql
spec:
  selector: { app: mysql }
  ports: [{ port: 3306 }]
