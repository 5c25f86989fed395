apiVersion: v2
name: heliostat
description: An operator for RayJobs, RayCronJobs and RayClusters that stands in for KubeRay's
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.26.0-0"
