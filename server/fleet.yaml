# An Agones fleet. It needs the image of server/Dockerfile and the secret cinderkeep-identity: see docs/deploying.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: cinderkeep
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      # The server finishes its matches after SIGTERM, so its node may be scaled down or upgraded.
      eviction:
        safe: Always
      template:
        spec:
          # A default match takes under 10 minutes, which is as long as the cluster's autoscaler waits. Repeat it in args.
          terminationGracePeriodSeconds: 600
          securityContext:
            fsGroup: 65532
          containers:
            - name: cinderkeep-server
              image: cinderkeep-server:0.1.0
              args: ["--agones", "--agones-grace-seconds=600", "--lan=false", "--log-format=json", "--metrics=0.0.0.0:9777"]
              resources:
                requests:
                  cpu: 250m
                  memory: 128Mi
                # No limit on the processor: being throttled makes ticks late.
                limits:
                  memory: 512Mi
              securityContext:
                runAsNonRoot: true
                runAsUser: 65532
                runAsGroup: 65532
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: ["ALL"]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: data
                  mountPath: /data/cinderkeep
                # Pods take over each other's addresses, and a player refuses a new certificate at an
                # address that they know. So the whole fleet has one.
                - name: identity
                  mountPath: /data/cinderkeep/identity.toml
                  subPath: identity.toml
                  readOnly: true
          volumes:
            - name: data
              emptyDir: {}
            - name: identity
              secret:
                secretName: cinderkeep-identity
                defaultMode: 288 # 0440
