apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: flapscope
resources:
  - rbac.yaml
  - server.yaml
components:
  # These need APIs that not every cluster has. Uncomment those that you want: see docs/operating.md.
  # - service-monitor
  # - oauth-proxy
  # - console-link
configMapGenerator:
  - name: flapscope-kubeconfig
    files:
      - kubeconfig.yaml
images:
  # Build an image from the Containerfile, push it, and put its name in newName.
  - name: flapscope
    newName: flapscope
    newTag: 0.1.0
