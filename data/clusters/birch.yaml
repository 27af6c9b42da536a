# yaml-language-server: $schema=../../schema/cluster.schema.json
# What Slurm and Lmod cannot tell us about Birch, a cluster of an invented centre.
title: Birch
description: The main cluster, for production work on recent GPUs.
driver: 570.86.15
compute_mode: shared
billing: {unit: credit, price: $0.01}

gpus:
  h100: h100-sxm5-80gb
  1g.10gb: a100-sxm4-80gb
  2g.20gb: a100-sxm4-80gb
  3g.40gb: a100-sxm4-80gb

node_facts:
  - select: {feature: gen10}
    cpu_model: Intel Xeon Gold 6230R
    interconnect: EDR InfiniBand
  - select: {feature: gen12}
    cpu_model: Intel Xeon Gold 6338
    interconnect: HDR InfiniBand
  - select: {feature: gen13}
    cpu_model: Intel Xeon Platinum 8462Y+
    interconnect: NDR InfiniBand
  - select: {hosts: mig01}
    cpu_model: Intel Xeon Gold 6326

  # Slurm calls both kinds of A100 `a100`.
  - select: {gpu: a100, feature: gen10}
    gpu_model: a100-pcie-40gb
    gpu_link: PCIe
  - select: {gpu: a100, feature: gen12}
    gpu_model: a100-sxm4-80gb
  - select: {feature: sxm}
    gpu_link: NVLink

  # The teaching lab's cards have no GRES type.
  - select: {feature: gpu_gtx1080ti}
    gpu_model: gtx-1080-ti
  - select: {feature: gpu_gtx1070ti}
    gpu_model: gtx-1070-ti
  - select: {hosts: "lab-2-[1-5],lab-3-1"}
    cpu_model: Intel Xeon Silver 4114
    interconnect: 10 Gb Ethernet
    gpu_link: PCIe
    driver: 550.127.05
    compute_mode: exclusive

partitions:
  short:
    description: Short CPU jobs and tests
    approval: false
    rates: {core_hour: 1}
  normal:
    description: Most CPU jobs
    approval: false
    rates: {core_hour: 1}
  himem:
    description: Jobs that need more memory than other nodes have
    approval: false
    rates: {core_hour: 2}
  gengpu:
    description: Most GPU jobs
    approval: false
    rates:
      gpu_types: {a100: 60, h100: 120}
  mig:
    description: Notebooks and small jobs on a [slice of a GPU](clusters/small-gpus.md)
    approval: false
    rates:
      gpu_types: {1g.10gb: 10, 2g.20gb: 20, 3g.40gb: 30}
  lab_itn:
    description: Teaching and development on consumer cards
    approval: false
  buyin:
    description: Long jobs for groups that have paid for nodes
    ownership: private
    approval_url: https://research.example.org/buy-in

qos:
  normal:
    description: The default
    approval: false
  debug:
    description: Short tests that start sooner
    approval: false
  openaccess:
    description: Anyone's use of the teaching lab
    approval: false
    preempt_mode: requeue
  owner:
    description: The teaching lab's own department
    approval: true

filesystems:
  home:
    title: Home
    description: Code and settings
    path: /home/$USER
    variable: HOME
    quota: 50G
    quota_per: user
    max_files: 500000
    purge_after: never
    backup: true
  projects:
    title: Projects
    description: Data and results that an [account](clusters/access.md) shares
    path: /projects/<account>
    quota: 2T
    quota_per: project
    max_files: 2000000
    purge_after: never
    backup: true
  scratch:
    title: Scratch
    description: What jobs read and write
    path: /scratch/$USER
    variable: SCRATCH
    technology: Lustre
    quota: 10T
    quota_per: user
    max_files: 5000000
    purge_after: 30 days
    purge_by: access
    backup: false
  local:
    title: Node's disk
    description: Many small files, for one job
    variable: TMPDIR
    purge_after: job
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
