-- Parses a web server's log with patterns and fills in a template.
local methods = {"GET", "GET", "POST", "PUT", "DELETE"}
local statuses = {200, 200, 200, 304, 404, 500}

local lines = {}
for i = 1, 3000 do
  lines[i] = string.format('10.0.%d.%d - [12/Mar:%02d:%02d] "%s /shop/item%%20%d?page=%d&sort=up" %d %d',
    i % 7, i % 251, i % 24, i % 60, methods[i % 5 + 1], i % 97, i % 11, statuses[i % 6 + 1], i * 37 % 9000)
end
local log = table.concat(lines, "\n")

local function unescape(text)
  return (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

local function parse(line)
  local host, method, url, status, size = line:match('^(%S+) %- %b[] "(%u+) ([^"]+)" (%d+) (%d+)$')
  local mark = url:find("?", 1, true)
  local query = {}
  for key, value in url:sub(mark + 1):gmatch("(%w+)=(%w+)") do query[key] = value end
  return {host = host, method = method, path = unescape(url:sub(1, mark - 1)), query = query,
    status = tonumber(status), size = tonumber(size)}
end

local bytes, errors, report = 0, 0, 0
for _ = 1, 60 do
  for line in log:gmatch("[^\n]+") do
    local request = parse(line)
    bytes = bytes + request.size + tonumber(request.query.page)
    if request.status >= 400 then
      errors = errors + 1
      report = report + #("${method} ${path} from ${host}"):gsub("%${(%w+)}", request):upper()
    end
  end
end
print(bytes, errors, report)
