apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: flapscope
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 20Gi
---
apiVersion: v1
kind: Service
metadata:
  name: flapscope
  labels:
    app.kubernetes.io/name: flapscope
  annotations:
    # OpenShift creates this Secret. On other Kubernetes distributions, create it with: kubectl create secret tls
    service.beta.openshift.io/serving-cert-secret-name: flapscope-tls
spec:
  selector:
    app.kubernetes.io/name: flapscope
  ports:
    - name: https
      port: 443
      targetPort: https
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flapscope
spec:
  # Only one process can have the store open, so the old pod must stop before a new one starts.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: flapscope
  template:
    metadata:
      labels:
        app.kubernetes.io/name: flapscope
    spec:
      serviceAccountName: flapscope
      enableServiceLinks: false
      # The server gives running requests 25 s to finish, and then needs time to close the store.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: flapscope
          image: flapscope
          args:
            - serve
            - --host=0.0.0.0
            - --port=8443
            - --data=/data
            - --kubeconfig=/etc/flapscope/kubeconfig.yaml
            - --tls-cert=/etc/tls/tls.crt
            - --tls-key=/etc/tls/tls.key
          envFrom:
            # This Secret must hold FLAPSCOPE_READ_TOKEN, FLAPSCOPE_INGEST_TOKEN and FLAPSCOPE_ADMIN_TOKEN.
            - secretRef:
                name: flapscope-tokens
          ports:
            - name: https
              containerPort: 8443
          # No probe asks /healthz, which fails for a damaged store. A restart does not mend one, and a pod that is not
          # ready could no longer be sent a backup. The alert FlapscopeStoreDamaged reports it.
          startupProbe:
            httpGet: { path: /livez, port: https, scheme: HTTPS }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /livez, port: https, scheme: HTTPS }
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: { cpu: 100m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: scratch, mountPath: /tmp }
            - { name: kubeconfig, mountPath: /etc/flapscope, readOnly: true }
            - { name: tls, mountPath: /etc/tls, readOnly: true }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: flapscope }
        - name: scratch
          emptyDir: {}
        - name: kubeconfig
          configMap: { name: flapscope-kubeconfig }
        - name: tls
          secret: { secretName: flapscope-tls }
