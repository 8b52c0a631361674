# Checks what was added to the log, and then compacts it. Only the owner may compact.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: chan-ledger-daily
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: chan-ledger-daily
spec:
  schedule: 0 5 * * *
  timeZone: Asia/Ho_Chi_Minh
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          initContainers:
            - name: verify
              image: chan-ledger
              args: [verify, --state, /state/verified]
              envFrom:
                - secretRef: {name: chan-ledger-service}
              volumeMounts:
                - {name: state, mountPath: /state}
                - {name: scratch, mountPath: /tmp}
              resources: &resources
                requests: {cpu: 500m, memory: 512Mi}
                limits: {memory: 2Gi}
              securityContext: &confined
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
          containers:
            - name: compact
              image: chan-ledger
              args: [compact]
              envFrom:
                - secretRef: {name: chan-ledger-owner}
              resources: *resources
              securityContext: *confined
          volumes:
            - name: state
              persistentVolumeClaim: {claimName: chan-ledger-daily}
            - name: scratch
              emptyDir: {}
