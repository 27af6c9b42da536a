# Written by `gresbook import slurm`. Do not edit it: add to it in alder.yaml.
format: 1
scheduler: slurm
scheduler_version: "24.11.5"

settings:
  enforce_partition_limits: all
  enforce: [associations, limits, qos]
  select_type: cons_tres
  select_parameters: [CR_CORE_MEMORY]
  best_fit: true
  max_array_size: 1001
  gres_types: [gpu]
  tracked_tres: [cpu, mem, energy, node, billing, fs/disk, vmem, pages, gres/gpu]
  submit_plugins: []
  default_memory_per_cpu: 2000M
  max_memory_per_node: UNLIMITED

nodes:
  cpu-c0101:
    hosts: c[0101-0104]
    cpus: 28
    sockets: 2
    cores_per_socket: 14
    threads_per_core: 1
    memory: 250G
    tmp_disk: "0"
    features: [broadwell]
    gpus: 0
    weight: 1
  p100-c2184:
    hosts: c[2184-2185]
    cpus: 28
    sockets: 2
    cores_per_socket: 14
    threads_per_core: 1
    memory: 500G
    tmp_disk: "0"
    features: [broadwell, pascal]
    gpus:
      p100: 4
    weight: 1
  p100-c2186:
    hosts: c2186
    cpus: 28
    sockets: 2
    cores_per_socket: 14
    threads_per_core: 1
    memory: 500G
    tmp_disk: "0"
    features: [broadwell, pascal]
    gpus:
      p100: 3
    weight: 1
  v100-pcie-c2204:
    hosts: c[2204-2205]
    cpus: 32
    sockets: 2
    cores_per_socket: 16
    threads_per_core: 1
    memory: 480000M
    tmp_disk: "0"
    features: [volta, vram32, zen]
    gpus:
      v100-pcie: 2
    weight: 1
  cpu-d0001:
    hosts: d[0001-0003]
    cpus: 56
    sockets: 2
    cores_per_socket: 28
    threads_per_core: 1
    memory: 186000M
    tmp_disk: "0"
    features: [cascadelake, ib]
    gpus: 0
    weight: 1
  v100-sxm2-d1002:
    hosts: d[1002,1007,1009-1010]
    cpus: 28
    sockets: 2
    cores_per_socket: 14
    threads_per_core: 1
    memory: 191000M
    tmp_disk: "0"
    features: [ib, skylake, volta, vram32]
    gpus:
      v100-sxm2: 4
    weight: 1
  v100-sxm2-d1020:
    hosts: d1020
    cpus: 28
    sockets: 2
    cores_per_socket: 14
    threads_per_core: 1
    memory: 191000M
    tmp_disk: "0"
    features: [ib, skylake, volta, vram16]
    gpus:
      v100-sxm2: 4
    weight: 1
  t4-d1025:
    hosts: d1025
    cpus: 32
    sockets: 2
    cores_per_socket: 16
    threads_per_core: 1
    memory: 191000M
    tmp_disk: "0"
    features: [cascadelake, turing]
    gpus:
      t4: 4
    weight: 1
  a100-d1026:
    hosts: d1026
    cpus: 64
    sockets: 2
    cores_per_socket: 32
    threads_per_core: 1
    memory: 500G
    tmp_disk: "0"
    features: [ampere, ib, vram40, zen2]
    gpus:
      a100: 4
    weight: 1
  a100-d1028:
    hosts: d[1028-1029]
    cpus: 64
    sockets: 2
    cores_per_socket: 32
    threads_per_core: 1
    memory: 500G
    tmp_disk: "0"
    features: [ampere, ib, vram80, zen2]
    gpus:
      a100: 4
    weight: 1
  a5000-d3091:
    hosts: d[3091-3092]
    cpus: 48
    sockets: 2
    cores_per_socket: 24
    threads_per_core: 1
    memory: 375G
    tmp_disk: "0"
    features: [ampere, vram24, zen2]
    gpus:
      a5000: 8
    weight: 1
  a6000-d3100:
    hosts: d3100
    cpus: 48
    sockets: 2
    cores_per_socket: 24
    threads_per_core: 1
    memory: 750G
    tmp_disk: "0"
    features: [ampere, vram48, zen2]
    gpus:
      a6000: 8
    weight: 1

partitions:
  debug:
    nodes: c[0101-0102,2186]
    default: false
    state: up
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    max_time: 00:20:00
  gpu:
    nodes: c[2184-2186,2204-2205],d[1002,1007,1009-1010,1025-1026,1028-1029]
    default: false
    state: up
    default_time: 04:00:00
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    qos: p_gpu
    max_time: 08:00:00
  long:
    nodes: d[0001-0003]
    default: false
    state: up
    default_time: 1-00:00:00
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    allow_accounts: [bigsim]
    max_time: 5-00:00:00
  multigpu:
    nodes: c[2184-2186,2204-2205],d[1002,1007,1009-1010,1020,1026,1028-1029]
    default: false
    state: up
    default_time: 04:00:00
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    qos: p_multigpu
    allow_qos: [multigpu]
    max_time: 1-00:00:00
  short:
    nodes: c[0101-0104],d[0001-0003]
    default: true
    state: up
    default_time: 04:00:00
    max_nodes: 2
    max_cpus_per_node: unlimited
    exclusive: false
    qos: p_short
    max_time: 1-00:00:00
  vision:
    nodes: d[1020,3091-3092,3100]
    default: false
    state: up
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    qos: p_vision
    allow_accounts: [vision]
    max_time: 7-00:00:00
    default_memory_per_cpu: 4000M

qos:
  multigpu:
    flags: []
    priority: 10
    usage_factor: 1.0
    max_time: 1-00:00:00
  normal:
    flags: []
    priority: 0
    usage_factor: 1.0
  p_gpu:
    flags: [DenyOnLimit]
    priority: 0
    usage_factor: 1.0
    per_job:
      gpus: 1
    min_per_job:
      gpus: 1
    per_user:
      gpus: 8
    max_jobs: 50
    max_submit: 100
  p_multigpu:
    flags: [DenyOnLimit]
    priority: 0
    usage_factor: 1.0
    per_job:
      gpus: 12
    min_per_job:
      gpus: 1
    per_user:
      gpus: 12
    max_jobs: 50
    max_submit: 100
  p_short:
    flags: [DenyOnLimit]
    priority: 0
    usage_factor: 1.0
    per_job:
      cpus: 96
  p_vision:
    flags: []
    priority: 0
    usage_factor: 1.0
    per_user:
      cpus: 64
    group:
      gpus: 16
  staff:
    flags: []
    priority: 100
    usage_factor: 1.0

accounts:
  bigsim:
    qos: [normal]
  general:
    qos: [normal]
  vision:
    qos: [normal]

readers:
  typical:
    accounts:
      - account: general
        qos: [multigpu, normal]
        default_qos: normal
      - account: vision
        qos: [multigpu, normal]
        default_qos: normal
    default_account: general
licenses: {}
