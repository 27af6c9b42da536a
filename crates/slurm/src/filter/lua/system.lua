-- `io` and `os` with no system behind them. Files and commands are what the database declares, and what is written
-- goes nowhere.

---@type Host, function
local host, nothing = ...

local assert, setmetatable, tonumber, type = assert, setmetatable, tonumber, type
local date, floor, gsub, time = os.date, math.floor, string.gsub, os.time
local is_oldest = _VERSION == "Lua 5.1"

---@class File
---@field text string
---@field at integer
---@field status integer
local File = { flush = nothing, setvbuf = nothing }
File.__index = File

---@param text string
---@param status integer?
---@return File
local function open(text, status)
    return setmetatable({ text = text, at = 1, status = status or 0 }, File)
end

---@param how string|integer?
---@return string|number?
function File:read(how)
    local kind = type(how) == "number" and how or (how or "l"):match("%a")
    local pattern = kind == "a" and "^(.*)()" or kind == "n" and "^%s*([%w.+-]*)()"
        or kind == "l" and "^([^\n]*)\n?()" or kind == "L" and "^([^\n]*\n?)()"
    if kind ~= "a" and self.at > #self.text then return nil end
    local piece
    if pattern then
        piece, self.at = self.text:match(pattern, self.at)
    else
        piece, self.at = self.text:sub(self.at, self.at + kind - 1), self.at + kind
    end
    if kind == "n" then return tonumber(piece) end
    return piece
end

---@param how string|integer?
---@return function
function File:lines(how)
    return function() return self:read(how) end
end

---@return File
function File:write() return self end

---@return true?, string?, integer?
function File.close(self)
    if is_oldest or not self then return true end
    return self.status == 0 or nil, "exit", self.status
end

local io = { write = nothing, flush = nothing, close = File.close, stdout = open(""), stderr = open("") }

---@param path string
---@param mode string?
---@return File?, string?, integer?
function io.open(path, mode)
    if mode and mode:find("^[wa]") then return (open("")) end
    local text = host.ask("file", path)
    if text then return (open(text)) end
    return nil, path .. ": No such file or directory", 2
end

---@param path string
---@param how string|integer?
---@return function
function io.lines(path, how) return assert(io.open(path)):lines(how) end

---@param command string
---@return File
function io.popen(command) return open(host.ask("command", command)) end

local system = { difftime = os.difftime, remove = nothing, rename = nothing }

---@param command string
---@return integer|true?, string?, integer?
function system.execute(command)
    local _, status = host.ask("command", command)
    if is_oldest then return status * 256 end
    return open("", status):close()
end

---@param name string
---@return string?
function system.getenv(name) return (host.ask("variable", name)) end

---@param day table?
---@return integer
function system.time(day) return day and time(day) or (host.ask("clock")) end

---@param form string?
---@param moment integer?
---@return string|table
function system.date(form, moment) return date("!" .. gsub(form or "%c", "^!", ""), moment or (host.ask("clock"))) end

---@return number
function system.clock() return 0 end

---@return string
function system.tmpname() return "/tmp/lua" end

---@param low integer?
---@param high integer?
---@return number
local function random(low, high)
    local chance = host.ask("chance")
    if not low then return chance end
    if not high then low, high = 1, low end
    return low + floor(chance * (high - low + 1))
end
math.random, math.randomseed = random, nothing

return io, system
