-- An invented centre's submit filter. It routes, fills in and refuses, as real ones do.
package.path = "/etc/slurm/?.lua;" .. package.path
local tres = require("tres")

local MOST_CPUS_PER_GPU = { gengpu = 16, mig = 4, lab_itn = 10 }

local function refuse(code, ...)
    slurm.log_user(...)
    return code
end

local function route(job, gpus)
    if gpus.type and gpus.type:match("^%dg%.") then return "mig" end
    if gpus.count > 0 then
        return (job.features or ""):find("gtx") and "lab_itn" or "gengpu"
    end
    if (job.min_mem_per_node or 0) > 256000 then return "himem" end
    return job.time_limit <= 240 and "short" or "normal"
end

function slurm_job_submit(job, partitions, uid)
    if uid == 0 then return slurm.SUCCESS end
    local gpus = tres.gpus(job)
    if job.time_limit == slurm.NO_VAL then job.time_limit = 60 end
    job.partition = job.partition or route(job, gpus)

    if job.partition == "lab_itn" and job.qos == nil then job.qos = "openaccess" end
    if job.min_mem_per_node == 0 and job.shared ~= 0 then
        return refuse(slurm.ERROR, "--mem=0 takes a whole node's memory, so it needs --exclusive")
    end
    if job.script == nil and job.time_limit > 480 then
        return refuse(slurm.ESLURM_INVALID_TIME_LIMIT, "interactive jobs may run for 8 hours")
    end

    local most = MOST_CPUS_PER_GPU[job.partition]
    if most == nil then return slurm.SUCCESS end
    if gpus.count == 0 then
        return refuse(slurm.ESLURM_INVALID_GRES, "%s is for jobs that use a GPU", job.partition)
    end
    if job.partition == "gengpu" and gpus.per_node and job.min_nodes ~= slurm.NO_VAL and job.min_nodes > 1
        and gpus.count < 2 then
        return refuse(slurm.ERROR, "a job on several nodes must use at least 2 GPUs of each")
    end
    if gpus.type == "h100" and job.time_limit > 24 * 60 then
        return refuse(slurm.ESLURM_INVALID_TIME_LIMIT, "H100 jobs may run for 24 hours")
    end
    if job.cpus_per_task ~= slurm.NO_VAL16 and job.cpus_per_task > most * gpus.count then
        return refuse(slurm.ERROR, "ask for at most %d CPUs for each GPU in %s", most, job.partition)
    end
    return slurm.SUCCESS
end

function slurm_job_modify(job, record, partitions, uid)
    return slurm.SUCCESS
end
