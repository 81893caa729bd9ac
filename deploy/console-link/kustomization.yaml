# Adds Flapscope to the application menu of the OpenShift console. List it after oauth-proxy, whose Route it opens.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - console-link.yaml
replacements:
  - source: { kind: Route, name: flapscope-login, fieldPath: spec.host }
    targets:
      - select: { kind: ConsoleLink, name: flapscope }
        fieldPaths: [spec.href]
        options: { delimiter: /, index: 2 }
