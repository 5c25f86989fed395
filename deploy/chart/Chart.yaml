apiVersion: v2
name: heliostat
description: An operator for RayJobs, RayCronJobs and RayClusters that stands in for KubeRay's
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.26.0-0"
