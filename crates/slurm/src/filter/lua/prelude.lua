-- The world that a submit filter runs in: Lua's library without the system, and Slurm's table.
-- It is made anew for each job, so that nothing which a filter keeps can reach the next one.

---@class Host The functions of `host.rs`.
---@field get fun(job: table, name: any): any
---@field set fun(job: table, name: any, value: any)
---@field slurm fun(slurm: table, name: any): any
---@field tell fun(message: string?)
---@field minutes fun(text: string): number
---@field ask fun(kind: string, subject: string?): any, integer?
---@field source fun(path: string, is_module: boolean): integer?
---@field loaded fun(status: any, lacking: string?)
---@field failed fun(error: any)

---@type Host, table<string, any>, (function|string)[], fun(host: Host, nothing: function): table, table
local host, constants, chunks, make_system = ...

---@type table<string, any> What this release of Lua has.
local _G = _G
local assert, error, next, rawget, select = assert, error, next, rawget, select
local getmetatable, rawset, setmetatable, type, xpcall = getmetatable, rawset, setmetatable, type, xpcall
local compile, setfenv, setupvalue = _G.loadstring or load, _G.setfenv, debug.setupvalue
local format, unpack = string.format, _G.unpack or table.unpack
local text_methods = getmetatable("")

---@type table<string, any> The globals of the run that is under way.
local env

local function nothing() end
local io, system = make_system(host, nothing)

---@param chunk function
---@param scope table
---@return function
local function within(chunk, scope)
    if setfenv then setfenv(chunk, scope) else setupvalue(chunk, 1, scope) end
    return chunk
end

-- Code comes from the filter's own files, or from text.

---@param text string
---@param name string?
---@param _ string?
---@param scope table?
---@return function?, string?
local function load_text(text, name, _, scope)
    if type(text) ~= "string" or text:byte() == 27 then return nil, "only text can be loaded" end
    local chunk, fault = compile(text, name)
    return chunk and within(chunk, scope or env), fault
end

---@param index integer
---@return function
local function own_file(index)
    local chunk = chunks[index]
    if type(chunk) == "string" then error(chunk, 0) end
    return within(chunk, env)
end

---@param path string
---@return function?, string?
local function load_file(path)
    local index = host.source(path, false)
    if index then return own_file(index) end
    local text = host.ask("file", path)
    if text then return load_text(text, "=" .. path) end
    return nil, "cannot open " .. path
end

local library = { print = nothing, load = load_text, loadstring = _G.loadstring and load_text, loadfile = load_file }
for name in ("assert error getfenv ipairs next pairs pcall rawequal rawget rawlen rawset select setfenv "
    .. "tonumber tostring type unpack xpcall _VERSION"):gmatch("%S+") do
    library[name] = _G[name]
end

local globals = { __index = library }

---@param object any
---@return table?
function library.getmetatable(object)
    local metatable = getmetatable(object)
    return metatable ~= globals and metatable or nil
end

---@return integer
function library.collectgarbage() return 0 end

---@param path string
---@return any ...
function library.dofile(path) return assert(load_file(path))() end

---@param name string
---@return any
function library.require(name)
    local loaded = env.package.loaded
    if loaded[name] == nil then
        local module = env.package.preload[name] or own_file(assert(host.source(name, true)))
        local value = module(name)
        if value ~= nil then loaded[name] = value elseif loaded[name] == nil then loaded[name] = true end
    end
    return loaded[name]
end

---@param object table
---@param metatable table?
---@return table
function library.setmetatable(object, metatable)
    -- A finalizer would run where no step is counted.
    if type(metatable) == "table" and rawget(metatable, "__gc") then metatable.__gc = nil end
    if object == env then
        -- It would lose the library, which it has only through its own metatable.
        for name, value in next, library do
            if rawget(env, name) == nil then rawset(env, name, value) end
        end
    end
    return setmetatable(object, metatable)
end

local slurm = setmetatable(constants, { __index = host.slurm })
slurm.log, slurm.error, slurm.user_msg, slurm.time_str2mins = nothing, nothing, host.tell, host.minutes

---@param ... any
function slurm.log_user(...) host.tell(format(unpack({ ... }))) end

for name in ("error info verbose debug debug2 debug3 debug4"):gmatch("%w+") do
    -- The log is not kept, but a wrong argument stops the filter here as it does in Slurm.
    slurm["log_" .. name] = function(...) local _ = format(unpack({ ... })) end
end

-- A filter sees each library through an empty table, which is replaced only after it has been written to.
local modules = {
    debug = { getinfo = debug.getinfo, traceback = debug.traceback }, io = io, math = math, os = system, slurm = slurm,
    string = string, table = table, utf8 = _G.utf8,
}
local is_written = true

---@param view table
---@param name any
---@param value any
local function write(view, name, value)
    is_written = true
    rawset(view, name, value)
end

local function renew_views()
    for name, module in next, modules do library[name] = setmetatable({}, { __index = module, __newindex = write }) end
    text_methods.__index, is_written = library.string, false
end

-- `getfenv` leads here.
for name in next, _G do _G[name] = nil end

local job_fields = { __index = host.get, __newindex = host.set }
local variables = setmetatable({}, {
    __index = function(_, name) return (host.ask("job variable", name)) end, __newindex = nothing,
})
local standard = { __index = function(_, name) return modules[name] and library[name] end }

---@param partitions table
---@param user number
---@return any
local function submit(partitions, user)
    if is_written then renew_views() end
    local package = { path = "", cpath = "", preload = {}, loaded = setmetatable({}, standard) }
    env = setmetatable({ package = package }, globals)
    env._G = env

    local status = own_file(1)()
    local lacks_submit = type(rawget(env, "slurm_job_submit")) ~= "function" and "slurm_job_submit"
    local lacks_modify = type(rawget(env, "slurm_job_modify")) ~= "function" and "slurm_job_modify"
    host.loaded(status, lacks_submit or lacks_modify or nil)
    local job = setmetatable({ environment = variables }, job_fields)
    return env.slurm_job_submit(job, partitions, user)
end

---@param partitions table
---@param user number
---@return any
return function(partitions, user)
    return (select(2, xpcall(function() return submit(partitions, user) end, host.failed)))
end
