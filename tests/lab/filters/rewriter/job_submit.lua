-- Sets each kind of field for some jobs, chosen by the length of their scripts, and mistakes Slurm as real filters do.
local PREFIX = slurm.GRES_ALLOW_TASK_SHARING and "gres/" or "gres:"

local CHANGES = {
    function(job) job.time_limit = math.min(job.time_limit, 30) end,
    function(job) job.time_limit = slurm.NO_VAL end,
    function(job) job.partition = "short,normal" end,
    function(job) job.partition = "" end,
    function(job) job.qos = "debug" end,
    function(job) job.account = "e2002" end,
    function(job) job.shared = 0 end,
    function(job) job.shared = slurm.NO_VAL16 end,
    function(job) job.features = (job.features and job.features .. "&" or "") .. "gen12" end,
    function(job) job.min_mem_per_cpu = 2000 end,
    function(job) job.min_mem_per_node = 100000 end,
    function(job) job.cpus_per_task = 8 end,
    function(job) job.cpus_per_task, job.pn_min_cpus, job.min_cpus = 4, 4, job.min_cpus * 4 end,
    function(job) job.num_tasks = 4 end,
    function(job) job.ntasks_per_node = 2 end,
    function(job) job.min_nodes, job.max_nodes = 2, 2 end,
    function(job) job.max_nodes = 1 end,
    function(job) job.gres = "gpu:1" end,
    function(job) job.tres_per_node = PREFIX .. "gpu:a100:2" end,
    function(job) job.tres_per_node = "gpu:1" end,
    function(job) job.tres_per_node = "" end,
    function(job) job.cpus_per_tres = job.gres and PREFIX .. "gpu:4" or "" end,
    function(job) job.mem_per_tres = job.gres and PREFIX .. "gpu:8000" or "" end,
    function(job) job.exc_nodes = "gpu[0401-0403],node008" end,
    function(job) job.priority = 0 end,
    function(job) job.qos = nil end,
    function(job) job.no_such_field = job.time_limit end,
    function() return slurm.ESLURM_INVALID_QOS end,
    function() return slurm.ESLURM_NO_SUCH_ERROR end,
    function() return false end,
    function() return "2072" end,
}

function slurm_job_submit(job)
    return CHANGES[#job.script % #CHANGES + 1](job)
end

function slurm_job_modify()
    return slurm.SUCCESS
end
