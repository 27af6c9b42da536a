# yaml-language-server: $schema=../../schema/cluster.schema.json
# What Slurm and Lmod cannot tell us about Alder, a cluster of an invented centre.
title: Alder
description: The older cluster, with many generations of GPU.
driver: 580.82.07
compute_mode: shared

gpus:
  p100: p100-pcie-12gb
  v100-pcie: v100-pcie-32gb
  t4: t4
  a5000: rtx-a5000
  a6000: rtx-a6000

node_facts:
  - interconnect: 10 Gb Ethernet
  - select: {feature: ib}
    interconnect: HDR InfiniBand

  - select: {feature: broadwell}
    cpu_model: Intel Xeon E5-2680 v4
  - select: {feature: skylake}
    cpu_model: Intel Xeon Gold 6132
  - select: {feature: cascadelake}
    cpu_model: Intel Xeon Platinum 8276
  - select: {gpu: t4}
    cpu_model: Intel Xeon Gold 5218
  - select: {feature: zen}
    cpu_model: AMD EPYC 7351
  - select: {gpu: a100}
    cpu_model: AMD EPYC 7542
    gpu_link: NVLink
  - select: {hosts: "d[3091-3092,3100]"}
    cpu_model: AMD EPYC 7402
    gpu_link: PCIe
  - select: {hosts: "c[2184-2186,2204-2205],d1025"}
    gpu_link: PCIe

  # One GRES type covers two sizes of card; a feature tells them apart.
  - select: {gpu: v100-sxm2, feature: vram16}
    gpu_model: v100-sxm2-16gb
    gpu_link: NVLink
  - select: {gpu: v100-sxm2, feature: vram32}
    gpu_model: v100-sxm2-32gb
    gpu_link: NVLink
  - select: {gpu: a100, feature: vram40}
    gpu_model: a100-sxm4-40gb
  - select: {gpu: a100, feature: vram80}
    gpu_model: a100-sxm4-80gb

  - select: {feature: pascal}
    compute_mode: exclusive
  - select: {hosts: "d[1020,3091-3092,3100]"}
    ownership: private
    owner: The computer vision group

partitions:
  short:
    description: Most CPU jobs
    approval: false
  debug:
    description: Quick tests, with or without a GPU
    approval: false
  long:
    description: CPU jobs that cannot be checkpointed
    approval_url: https://research.example.org/access/long
  gpu:
    description: Jobs that use a single GPU
    approval: false
  multigpu:
    description: Jobs that are known to scale to several GPUs
    approval_note: Send timings on one GPU with your request.
    approval_url: https://research.example.org/access/multigpu
  vision:
    description: The computer vision group's own nodes
    ownership: private

qos:
  normal:
    description: The default
    approval: false
  multigpu:
    description: Opens the multigpu partition
    approval_url: https://research.example.org/access/multigpu
  staff:
    hidden: true

filesystems:
  home:
    title: Home
    description: Code and settings
    path: /home/$USER
    variable: HOME
    quota: 20G
    quota_per: user
    max_files: 500000
    purge_after: never
    backup: true
  scratch:
    title: Scratch
    description: What jobs read and write
    path: /scratch/$USER
    variable: SCRATCH
    quota: 5T
    quota_per: user
    purge_after: 60 days
    purge_by: modification
    backup: false

modules:
  cuda:
    url: https://developer.nvidia.com/cuda-toolkit
  pytorch:
    url: https://pytorch.org/
    versions:
      2.1.2: {cuda: 11.8}
      2.5.1: {cuda: 12.4}
  tensorflow:
    url: https://www.tensorflow.org/
    versions:
      2.14.1: {cuda: 11.8}
      2.17.1: {cuda: 12.4}
