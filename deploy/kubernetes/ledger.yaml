# One worker a pod, because the router can send a table to a pod, but not to a worker inside it.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: chan-ledger
spec:
  # Pods keep nothing. They need only the steady names that nginx.conf lists, one for each replica.
  replicas: 3
  serviceName: chan-ledger-pods
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: chan-ledger}
  template:
    metadata:
      labels: {app.kubernetes.io/name: chan-ledger}
    spec:
      automountServiceAccountToken: false
      # They would come as CHAN_LEDGER_* variables, among the settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: chan-ledger}
      containers:
        - name: ledger
          image: chan-ledger
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - configMapRef: {name: chan-ledger-settings}
            - secretRef: {name: chan-ledger-service}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Not /readyz: a restart cannot bring the database back.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 3
            timeoutSeconds: 5
          lifecycle:
            # Goes on serving until the routers have dropped this pod.
            preStop:
              exec: {command: [sleep, "10"]}
          # No CPU limit: a worker throttled while it holds the journal's head stalls all money.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            # Reading the largest of finance's files may take 3Gi of this.
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 2Gi}
---
# Headless, so that each pod has a name for as long as it is ready.
apiVersion: v1
kind: Service
metadata:
  name: chan-ledger-pods
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: chan-ledger}
  ports:
    - {name: http, port: 8000}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: chan-ledger
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: chan-ledger}
