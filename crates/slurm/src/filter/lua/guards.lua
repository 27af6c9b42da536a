-- The interpreter counts memory between instructions, so these say beforehand what one call could take.

---@type integer
local MOST_BYTES = ...

local tonumber, tostring, type = tonumber, tostring, type
local concat, gsub, rep = table.concat, string.gsub, string.rep

---@param bytes number
local function reserve(bytes)
    if bytes > MOST_BYTES then local _ = rep(" ", MOST_BYTES + 1) end
end

---@param text string
---@param times integer
---@param separator string?
---@return string
local function bounded_rep(text, times, separator)
    reserve(tonumber(times) or 0)
    return rep(text, times, separator)
end

---@param text string
---@param pattern string
---@param new any
---@param most integer?
---@return string, integer
local function bounded_gsub(text, pattern, new, most)
    if type(new) == "string" and type(text) == "string" and #text * #new > MOST_BYTES then
        local _, matches = gsub(text, pattern, "", most)
        local _, captures = gsub(new, "%%%d", "")
        reserve(matches * #new + captures * #text)
    elseif type(new) == "table" or type(new) == "function" then
        local replace, bytes = new, 0
        new = function(...)
            local piece
            if type(replace) == "table" then piece = replace[...] else piece = replace(...) end
            bytes = bytes + (type(piece) == "string" and #piece or 0)
            reserve(bytes)
            return piece
        end
    end
    return gsub(text, pattern, new, most)
end

---@param list any[]
---@param separator string?
---@param first integer?
---@param last integer?
---@return string
local function bounded_concat(list, separator, first, last)
    local bytes = 0
    for index = first or 1, last or #list do
        bytes = bytes + #tostring(list[index]) + #tostring(separator)
    end
    reserve(bytes)
    return concat(list, separator, first, last)
end

string.rep, string.gsub, table.concat = bounded_rep, bounded_gsub, bounded_concat

for _, name in next, { "move", "insert", "remove" } do
    local shift = table[name]
    -- These loop over a range, or a claimed length, without counting a step.
    table[name] = shift and function(list, ...)
        local first, last = ...
        reserve(name == "move" and last - first or #list)
        return shift(list, ...)
    end
end
