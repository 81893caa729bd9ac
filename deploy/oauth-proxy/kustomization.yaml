# Lets people log in with their OpenShift account, at a Route of its own that leads through oauth-proxy.
# Programs go on using the Service flapscope, with tokens.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - route.yaml
patches:
  - path: sidecar.yaml
    target: { kind: Deployment, name: flapscope }
  - path: oauth-client.yaml
replacements:
  - source: { kind: Route, name: flapscope-login, fieldPath: spec.host }
    targets:
      - select: { kind: Deployment, name: flapscope }
        fieldPaths:
          - spec.template.spec.containers.[name=flapscope].env.[name=ROUTE_HOST].value
