# Written by `gresbook import slurm`. Do not edit it: add to it in birch.yaml.
format: 1
scheduler: slurm
scheduler_version: "24.11.5"

settings:
  enforce_partition_limits: all
  enforce: [associations, limits, qos]
  select_type: cons_tres
  select_parameters: [CR_CORE_MEMORY]
  best_fit: true
  max_array_size: 5001
  gres_types: [gpu]
  tracked_tres: [cpu, mem, energy, node, billing, fs/disk, vmem, pages, gres/gpu, gres/gpu:a100, gres/gpu:h100]
  submit_plugins: []
  default_memory_per_cpu: 3G
  max_memory_per_node: UNLIMITED

nodes:
  a100-gpu0401:
    hosts: gpu[0401-0403]
    cpus: 52
    sockets: 2
    cores_per_socket: 26
    threads_per_core: 1
    memory: 192000M
    tmp_disk: "0"
    features: [gen10, pcie]
    gpus:
      a100: 2
    weight: 1
  a100-gpu2001:
    hosts: gpu[2001-2003]
    cpus: 64
    sockets: 2
    cores_per_socket: 32
    threads_per_core: 1
    memory: 500G
    tmp_disk: "0"
    features: [gen12, sxm]
    gpus:
      a100: 4
    weight: 1
  h100-gpu3001:
    hosts: gpu[3001-3002]
    cpus: 64
    sockets: 2
    cores_per_socket: 32
    threads_per_core: 1
    memory: 1000G
    tmp_disk: "0"
    features: [gen13, sxm]
    gpus:
      h100: 4
    weight: 1
  cpu-himem01:
    hosts: himem01
    cpus: 64
    sockets: 2
    cores_per_socket: 32
    threads_per_core: 1
    memory: 2000G
    tmp_disk: "0"
    features: [gen12, himem]
    gpus: 0
    weight: 1
  gpu-lab-2-1:
    hosts: lab-2-[1-5]
    cpus: 20
    sockets: 2
    cores_per_socket: 10
    threads_per_core: 1
    memory: 96000M
    tmp_disk: "0"
    features: [gpu_gtx1080ti]
    gpus: 2
    weight: 1
  gpu-lab-3-1:
    hosts: lab-3-1
    cpus: 20
    sockets: 2
    cores_per_socket: 10
    threads_per_core: 1
    memory: 96000M
    tmp_disk: "0"
    features: [gpu_gtx1070ti]
    gpus: 1
    weight: 1
  gpu-mig01:
    hosts: mig01
    cpus: 32
    sockets: 2
    cores_per_socket: 16
    threads_per_core: 1
    memory: 250G
    tmp_disk: "0"
    features: [gen12, mig]
    gpus:
      1g.10gb: 4
      2g.20gb: 2
      3g.40gb: 2
    weight: 1
  cpu-node008:
    hosts: node[008-012]
    cpus: 52
    sockets: 2
    cores_per_socket: 26
    threads_per_core: 1
    memory: 192000M
    tmp_disk: "0"
    features: [gen10]
    gpus: 0
    weight: 1
  cpu-node098:
    hosts: node[098-100]
    cpus: 64
    sockets: 2
    cores_per_socket: 32
    threads_per_core: 1
    memory: 250G
    tmp_disk: "0"
    features: [gen12]
    gpus: 0
    weight: 1

partitions:
  buyin:
    nodes: gpu[2003,3002],node100
    default: false
    state: up
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    allow_accounts: [b1042]
    max_time: 14-00:00:00
  gengpu:
    nodes: gpu[0401-0403,2001-2003,3001-3002]
    default: false
    state: up
    default_time: 01:00:00
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    qos: p_gengpu
    deny_qos: [openaccess]
    max_time: 2-00:00:00
  himem:
    nodes: himem01
    default: false
    state: up
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    qos: p_himem
    max_time: 2-00:00:00
  lab_itn:
    nodes: lab-2-[1-5],lab-3-1
    default: false
    state: up
    default_time: 01:00:00
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    allow_qos: [openaccess, owner]
    max_time: 7-00:00:00
  mig:
    nodes: mig01
    default: false
    state: up
    default_time: 00:30:00
    max_nodes: 1
    max_cpus_per_node: unlimited
    exclusive: false
    qos: p_mig
    max_time: "12:00:00"
    default_memory_per_gpu: 16000M
  normal:
    nodes: node[008-012,098-100]
    default: false
    state: up
    default_time: 04:00:00
    max_nodes: 4
    max_cpus_per_node: unlimited
    exclusive: false
    max_time: 2-00:00:00
    max_memory_per_cpu: 8G
  short:
    nodes: node[008-012,098-100]
    default: true
    state: up
    default_time: 01:00:00
    max_nodes: unlimited
    max_cpus_per_node: unlimited
    exclusive: false
    max_time: 04:00:00

qos:
  debug:
    flags: [DenyOnLimit]
    priority: 50
    usage_factor: 1.0
    max_time: 00:30:00
    per_job:
      gpus: 2
      cpus: 16
    max_submit: 4
  normal:
    flags: []
    priority: 0
    usage_factor: 1.0
  openaccess:
    flags: []
    priority: 0
    usage_factor: 1.0
    max_time: 1-00:00:00
    per_job:
      nodes: 4
  owner:
    flags: []
    priority: 100
    usage_factor: 1.0
  p_gengpu:
    flags: []
    priority: 0
    usage_factor: 1.0
    per_user:
      gpus: 8
      gpu_types:
        h100: 4
  p_himem:
    flags: [DenyOnLimit]
    priority: 0
    usage_factor: 1.0
    min_per_job:
      memory: 200G
  p_mig:
    flags: [DenyOnLimit]
    priority: 0
    usage_factor: 1.0
    per_job:
      gpus: 2
      cpus: 8
      memory: 64G
    min_per_job:
      gpus: 1

accounts:
  b1042:
    qos: [normal]
  b1100:
    qos: [normal]
  e2002:
    qos: [normal]
  p3001:
    qos: [normal]

readers:
  typical:
    accounts:
      - account: b1042
        qos: [debug, normal, openaccess]
        default_qos: normal
      - account: e2002
        qos: [debug, normal, openaccess]
        default_qos: normal
        max_time: 04:00:00
        per_job:
          gpus: 1
      - account: p3001
        qos: [debug, normal, openaccess]
        default_qos: normal
    default_account: p3001
licenses: {}
