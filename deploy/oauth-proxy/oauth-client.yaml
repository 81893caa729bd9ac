# This annotation makes the service account an OAuth client, whose logins may return to the Route.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: flapscope
  namespace: flapscope
  annotations:
    serviceaccounts.openshift.io/oauth-redirectreference.flapscope: >-
      {"kind":"OAuthRedirectReference","apiVersion":"v1","reference":{"kind":"Route","name":"flapscope-login"}}
