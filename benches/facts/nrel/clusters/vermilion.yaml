title: Vermilion
nodes:
  gpu: {count: 16, cpus: 30, memory: 114G, gpus: {a100: 1}}
  lg: {count: 39, cpus: 60, memory: 229G, gpus: 0}
  std: {count: 60, cpus: 30, memory: 114G, gpus: 0}
  sm: {count: 28, cpus: 16, memory: 61G, gpus: 0}
  t: {count: 15, cpus: 4, memory: 16G, gpus: 0}
partitions:
  gpu: {nodes: gpu}
  lg: {nodes: lg}
  std: {nodes: std}
  sm: {nodes: sm}
  t: {nodes: t}
filesystems:
  home: {path: /home/$USER, quota: 5G, quota_per: user}
  scratch: {path: /scratch/$USER}
  projects: {path: /projects}
