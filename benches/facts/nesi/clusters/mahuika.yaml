title: Mahuika
aliases: [HPC3, REANNZ HPC]
nodes:
  milan: {count: 55, cpus: 128, sockets: 2, memory: 512G, gpus: 0, cpu_model: AMD Milan 7713}
  milan_large: {count: 8, cpus: 128, sockets: 2, memory: 1024G, gpus: 0, cpu_model: AMD Milan 7713}
  milan_a100: {count: 4, cpus: 64, sockets: 1, memory: 512G, gpus: {a100: 4}, cpu_model: AMD Milan 7713P}
  genoa: {count: 44, cpus: 168, sockets: 2, memory: 384G, gpus: 0, cpu_model: AMD Genoa 9634}
  genoa_rtx6000: {count: 4, cpus: 168, sockets: 2, memory: 768G, gpus: {rtx6000: 2}, cpu_model: AMD Genoa 9634}
  genoa_large: {count: 8, cpus: 168, sockets: 2, memory: 1536G, gpus: 0, cpu_model: AMD Genoa 9634}
  genoa_h100: {count: 4, cpus: 168, sockets: 2, memory: 1536G, gpus: {h100: 2}, cpu_model: AMD Genoa 9634}
  genoa_l4: {count: 4, cpus: 168, sockets: 2, memory: 1536G, gpus: {l4: 4}, cpu_model: AMD Genoa 9634}
  hugemem: {count: 2, cpus: 40, sockets: 2, memory: 1.5T, gpus: 0, cpu_model: Intel Xeon Gold 6230}
  hugemem_large: {count: 1, cpus: 88, sockets: 4, memory: 6T, gpus: 0, cpu_model: Intel Xeon Gold 6238M}
gpus:
  a100: {model: a100-sxm4, memory: 80G}
  rtx6000: {model: rtx-pro-6000, memory: 96G}
  h100: {model: h100-nvl, memory: 94G}
  l4: {model: l4, memory: 24G}
partitions:
  milan: {nodes: [milan, milan_large, milan_a100]}
  genoa: {nodes: [genoa, genoa_rtx6000, genoa_large, genoa_h100, genoa_l4]}
  hugemem: {nodes: [hugemem, hugemem_large]}
qos:
  normal: {max_time: 21 days, per_job: {nodes: 10}, per_user: {cpus: 2688, memory: 6T, gpu_types: {h100: 6}}, max_submit: 1000}
  debug: {max_time: 120 minutes, per_job: {nodes: 2}, max_jobs: 1}
filesystems:
  home: {path: /home/$USER, quota: 20G, quota_per: user, snapshots: true}
  project: {path: /nesi/project, quota: 100G, quota_per: project, snapshots: true}
  nobackup: {path: /nesi/nobackup, aliases: [scratch], quota: 10T, quota_per: project, purge_after: 90 days, purge_by: access}
