apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: flapscope
resources:
  - rbac.yaml
  - server.yaml
configMapGenerator:
  - name: flapscope-kubeconfig
    files:
      - kubeconfig.yaml
images:
  # Build an image from the Containerfile, push it, and put its name in newName.
  - name: flapscope
    newName: flapscope
    newTag: 0.1.0
