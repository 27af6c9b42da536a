title: Sherlock
nodes:
  normal_1: {count: 62, cpus: 20, memory: 128G, gpus: 0, cpu_model: Intel E5-2640v4}
  normal_2: {count: 71, cpus: 24, memory: 191G, gpus: 0, cpu_model: Intel 5118}
  normal_3: {count: 34, cpus: 24, memory: 192G, gpus: 0, cpu_model: AMD 8224P}
  normal_4: {count: 1, cpus: 24, memory: 384G, gpus: 0, cpu_model: Intel 5118}
  normal_5: {count: 28, cpus: 32, memory: 256G, gpus: 0, cpu_model: AMD 7543}
  normal_6: {count: 70, cpus: 32, memory: 256G, gpus: 0, cpu_model: AMD 7502}
  normal_7: {count: 2, cpus: 64, memory: 384G, gpus: 0, cpu_model: AMD 9384X}
  dev_1: {count: 2, cpus: 20, memory: 128G, gpus: 0, cpu_model: Intel E5-2640v4}
  dev_2: {count: 2, cpus: 32, memory: 256G, gpus: {a30_1g.6gb: 32}, cpu_model: AMD 7543P}
  bigmem_1: {count: 4, cpus: 24, memory: 384G, gpus: 0, cpu_model: Intel 5118}
  bigmem_2: {count: 1, cpus: 32, memory: 512G, gpus: 0, cpu_model: Intel E5-2697Av4}
  bigmem_3: {count: 1, cpus: 56, memory: 3072G, gpus: 0, cpu_model: Intel E5-4650v4}
  bigmem_4: {count: 1, cpus: 64, memory: 4096G, gpus: 0, cpu_model: AMD 7502}
  bigmem_5: {count: 1, cpus: 64, memory: 4096G, gpus: 0, cpu_model: Intel 8462Y+}
  bigmem_6: {count: 2, cpus: 128, memory: 1024G, gpus: 0, cpu_model: AMD 7742}
  bigmem_7: {count: 1, cpus: 256, memory: 1536G, gpus: 0, cpu_model: AMD 9754}
  gpu_1: {count: 1, cpus: 20, memory: 256G, gpus: {p100-pcie: 4}, cpu_model: Intel E5-2640v4}
  gpu_2: {count: 2, cpus: 20, memory: 256G, gpus: {v100-sxm2: 4}, cpu_model: Intel E5-2640v4}
  gpu_3: {count: 6, cpus: 20, memory: 512G, gpus: {titan_xp: 4}, cpu_model: Intel E5-2640v4}
  gpu_4: {count: 2, cpus: 20, memory: 1024G, gpus: {titan_xp: 4}, cpu_model: Intel E5-2640v4}
  gpu_5: {count: 1, cpus: 24, memory: 191G, gpus: {v100-sxm2: 4}, cpu_model: Intel 5118}
  gpu_6: {count: 2, cpus: 24, memory: 191G, gpus: {v100-pcie: 4}, cpu_model: Intel 5118}
  gpu_7: {count: 16, cpus: 32, memory: 256G, gpus: {rtx_2080ti: 4}, cpu_model: AMD 7502P}
  gpu_8: {count: 4, cpus: 32, memory: 256G, gpus: {rtx_3090: 4}, cpu_model: AMD 7502P}
  gpu_9: {count: 2, cpus: 32, memory: 256G, gpus: {v100s: 4}, cpu_model: AMD 7502P}
  gpu_10: {count: 8, cpus: 32, memory: 256G, gpus: {l40s: 4}, cpu_model: Intel 6426Y}
  gpu_11: {count: 2, cpus: 64, memory: 1024G, gpus: {h100-sxm5: 4}, cpu_model: Intel 8462Y+}
  gpu_12: {count: 1, cpus: 64, memory: 2048G, gpus: {h100-sxm5: 8}, cpu_model: Intel 8462Y+}
  service_1: {count: 5, cpus: 20, memory: 128G, gpus: 0, cpu_model: Intel E5-2640v4}
  service_2: {count: 1, cpus: 32, memory: 256G, gpus: 0, cpu_model: AMD 7502}
  owners: {count: 1732}
partitions:
  normal: {default: true, default_time: 2h, max_time: 2 days, nodes: [normal_1, normal_2, normal_3, normal_4, normal_5, normal_6, normal_7]}
  bigmem: {default_time: 2h, max_time: 1 day, nodes: [bigmem_1, bigmem_2, bigmem_3, bigmem_4, bigmem_5, bigmem_6, bigmem_7]}
  gpu: {default_time: 1h, max_time: 2 days, per_user: {gpus: 16}, nodes: [gpu_1, gpu_2, gpu_3, gpu_4, gpu_5, gpu_6, gpu_7, gpu_8, gpu_9, gpu_10, gpu_11, gpu_12]}
  dev: {default_time: 1h, max_time: 2h, per_user: {cpus: 4, gpus: 2}, nodes: [dev_1, dev_2]}
  service: {default_time: 1h, max_time: 2 days, max_jobs: 2, per_user: {cpus: 16}, nodes: [service_1, service_2]}
  owners: {preemptible: true, nodes: owners}
qos:
  normal: {}
  long: {max_time: 7 days, flags: [PartitionTimeLimit]}
filesystems:
  home: {variable: HOME, quota: 15G, quota_per: user, purge_after: never}
  group_home: {variable: GROUP_HOME, quota: 1T, quota_per: group, purge_after: never}
  scratch: {variable: SCRATCH, quota: 100T, max_files: 20000000, quota_per: user, purge_after: 90 days, purge_by: modification}
  group_scratch: {variable: GROUP_SCRATCH, quota: 100T, max_files: 20000000, quota_per: group, purge_after: 90 days, purge_by: modification}
  l_scratch: {variable: L_SCRATCH, purge_after: job}
  oak: {variable: OAK, purge_after: never}
