apiVersion: v2
name: myriad
description: The operator of Myriad, elastic parallel query for a stock MySQL or MariaDB
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.29.0-0'
keywords: [mysql, mariadb, parallel-query, autoscaling, operator]
