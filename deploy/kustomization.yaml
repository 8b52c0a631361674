# kubectl apply --kustomize deploy. docs/operations.md lists the two secrets that it needs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: chan-ledger

resources:
  - kubernetes/migrate.yaml
  - kubernetes/ledger.yaml
  - kubernetes/router.yaml
  - kubernetes/daily.yaml

# Name the image that you built from deploy/Dockerfile and pushed.
images:
  - name: chan-ledger
    newName: registry.example.com/chan-ledger
    newTag: 3.0.0

configMapGenerator:
  - name: chan-ledger-settings
    literals: [CHAN_LEDGER_ZONE=Asia/Ho_Chi_Minh]
  - name: chan-ledger-role
    files: [role.sql]
  - name: chan-ledger-router
    files: [kubernetes/nginx.conf]
