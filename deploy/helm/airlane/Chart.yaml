apiVersion: v2
name: airlane
description: Pathfinding for things that fly, as replicas that share a Redis
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.23.0-0"
