title: Puma
nodes:
  standard: {count: 300, cpus: 94, sockets: 2, memory: 470G, gpus: 0, cpu_model: AMD EPYC 7642}
  high_memory: {count: 5, cpus: 94, sockets: 2, memory: 3008G, gpus: 0, cpu_model: AMD EPYC 7642, features: [hi_mem]}
  gpu: {count: 14, cpus: 94, sockets: 2, memory: 470G, gpus: {volta: 4}, cpu_model: AMD EPYC 7642}
  mig: {count: 1, cpus: 94, sockets: 2, memory: 470G, gpus: {nvidia_a100_80gb_pcie_3g.40gb: 8}, cpu_model: AMD EPYC 7642}
gpus:
  volta: {model: v100s, memory: 32G}
partitions:
  standard: {nodes: [standard, high_memory], max_time: 10 days, max_submit: 1000, default_memory_per_cpu: 5G, per_account: {cpus: 3290, memory: 16996G}}
  gpu_standard: {nodes: [gpu, mig], max_time: 10 days, max_submit: 1000, default_memory_per_cpu: 5G, per_account: {gpus: 4}}
  windfall: {nodes: [standard, high_memory], max_time: 10 days, max_submit: 1000, default_memory_per_cpu: 5G, preemptible: true, per_user: {cpus: 6000, memory: unlimited}}
  gpu_windfall: {nodes: [gpu, mig], max_time: 10 days, max_submit: 1000, default_memory_per_cpu: 5G, preemptible: true, per_job: {gpus: unlimited}}
  high_priority: {nodes: [standard, high_memory], max_time: 10 days, max_submit: 1000, default_memory_per_cpu: 5G}
  gpu_high_priority: {nodes: [gpu, mig], max_time: 10 days, max_submit: 1000, default_memory_per_cpu: 5G}
filesystems:
  home: {path: /home, quota: 50G, quota_per: user, backup: false}
  groups: {path: /groups, quota: 500G, quota_per: group, backup: false}
  xdisk: {path: /xdisk, quota: 20T, quota_per: group, purge_after: 300 days, backup: false}
  tmp: {path: /tmp, purge_after: job}
