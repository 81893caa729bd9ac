apiVersion: console.openshift.io/v1
kind: ConsoleLink
metadata:
  name: flapscope
spec:
  text: Flapscope
  # The component replaces the host name. "local" is the cluster that the pod runs in, as kubeconfig.yaml names it.
  href: https://flapscope.example.com/clusters/local
  location: ApplicationMenu
  applicationMenu:
    section: Observability
