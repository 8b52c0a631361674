# It has the owner's credentials. New ledger pods fail, and retry, until it has run.
apiVersion: batch/v1
kind: Job
metadata:
  name: chan-ledger-migrate
spec:
  backoffLimit: 4
  # A job cannot be edited, so it makes way for the next upgrade's.
  ttlSecondsAfterFinished: 300
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: migrate
          image: chan-ledger
          args: [migrate]
          envFrom:
            - secretRef: {name: chan-ledger-owner}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: grant
          image: postgres:17
          command: [psql, $(CHAN_LEDGER_DATABASE_URL), --file, /sql/role.sql]
          envFrom:
            - secretRef: {name: chan-ledger-owner}
          env:
            - name: SERVICE_PASSWORD
              valueFrom:
                secretKeyRef: {name: chan-ledger-service, key: PGPASSWORD}
            # The ledger looks for the primary by itself, but psql has to be told.
            - {name: PGTARGETSESSIONATTRS, value: read-write}
          volumeMounts:
            - {name: role, mountPath: /sql}
          resources:
            requests: {cpu: 100m, memory: 32Mi}
            limits: {memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: role
          configMap: {name: chan-ledger-role}
