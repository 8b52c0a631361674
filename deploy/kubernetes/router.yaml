# Callers use this service. It speaks plain HTTP, so end TLS in the ingress or gateway before it.
apiVersion: v1
kind: Service
metadata:
  name: chan-ledger
spec:
  selector: {app.kubernetes.io/name: chan-ledger-router}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: chan-ledger-router
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: chan-ledger-router}
  template:
    metadata:
      labels: {app.kubernetes.io/name: chan-ledger-router}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: nginx
          image: nginx:1.28-alpine
          command: [nginx, -e, stderr, -c, /etc/router/nginx.conf, -g, "daemon off;"]
          ports:
            - {name: http, containerPort: 8080}
          livenessProbe:
            tcpSocket: {port: http}
          readinessProbe:
            tcpSocket: {port: http}
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 250m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: configuration, mountPath: /etc/router}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: configuration
          configMap: {name: chan-ledger-router}
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
