apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector: {app: shop}
  ports: [{port: 8080}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: shop}
spec:
  serviceName: shop
  replicas: 1
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      terminationGracePeriodSeconds: 90
      securityContext: {runAsUser: 1000, fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: shop
          image: registry.example.com/shop:1.0
          envFrom:
            - secretRef: {name: shop}
          env:
            - {name: ETLTRAIL_HOME, value: /var/lib/etltrail/home}
          volumeMounts:
            - {name: journal, mountPath: /var/lib/etltrail}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: 8080}
            timeoutSeconds: 5
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: 8080}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: 8080}
            timeoutSeconds: 5
  volumeClaimTemplates:
    - metadata: {name: journal}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
