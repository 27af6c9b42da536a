title: Soteria
nodes:
  standard: {count: 4, cpus: 94, memory: 470G, gpus: 0}
  gpu: {count: 2, cpus: 94, memory: 470G, gpus: {v100: 4}}
filesystems:
  home: {path: /home, quota: 50G, quota_per: user}
  groups: {path: /groups, quota: unlimited, quota_per: group}
