# A driver pod template with a read-only root file system and no home folder. Submit with:
#
#   spark-submit --master k8s://https://CLUSTER --deploy-mode cluster \
#     --conf spark.kubernetes.driver.podTemplateFile=driver-pod.yaml \
#     --conf spark.kubernetes.container.image=IMAGE_WITH_ICEWAKE_AND_ICEBERG_IN_ITS_JARS_FOLDER \
#     --conf spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.icewake.spark.IcewakeExtension \
#     --conf spark.icewake.sink.file.path=s3a://audit/records \
#     --conf spark.icewake.spool.dir=s3a://audit/spool \
#     local:///opt/jobs/job.jar
#
# The journal goes to Spark's local folder, which Spark mounts as an emptyDir. That disappears with
# the pod, so the records and the spool must lie elsewhere.
apiVersion: v1
kind: Pod
spec:
  # Time for Spark to stop and for Icewake's last delivery.
  terminationGracePeriodSeconds: 60
  securityContext:
    runAsNonRoot: true
    runAsUser: 185
  containers:
    - name: spark-kubernetes-driver
      securityContext:
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        - {name: work, mountPath: /opt/spark/work-dir}
  volumes:
    - {name: tmp, emptyDir: {}}
    - {name: work, emptyDir: {}}
