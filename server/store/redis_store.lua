-- Each step of the Redis store, which Redis runs as one atomic whole. ARGV holds the step's name and then its
-- arguments. A step returns a word for its outcome, and then any results. Each is safe to repeat.
-- docs/storage.md lists the keys.

local call = redis.call
local MAPS, WORLDS, LEASES, NOTICES = 'airlane:maps', 'airlane:worlds', 'airlane:leases', 'airlane:notices'
local HEAD = {'map', 'map_hash', 'lease_nanos', 'epoch', 'revision', 'obstacles', 'bodies', 'zones'}

-- A replica reports the use of a world a little late.
local LEASE_SLACK_MS = 1000
local NOTICES_KEPT = 10000

local function world_key(id) return 'airlane:world:' .. id end
local function log_key(id) return 'airlane:log:' .. id end
local function file_key(hash) return 'airlane:file:' .. hash end
local function users_key(hash) return 'airlane:users:' .. hash end

local function field(id, name) return call('HGET', world_key(id), name) end
local function whole(number) return string.format('%d', number) end

local function now_ms()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function notify(id, epoch, revision)
  call('XADD', NOTICES, 'MAXLEN', '~', NOTICES_KEPT, '*', 'world', id, 'epoch', epoch, 'revision', revision)
end

-- A map's file lasts for as long as a name or a world uses it. `upload` is the key of a new copy, or empty.
local function hold_file(hash, user, upload, parts)
  if upload ~= '' and call('HLEN', upload) == tonumber(parts) then
    call('RENAME', upload, file_key(hash))
    call('PERSIST', file_key(hash))
  end
  if call('EXISTS', file_key(hash)) == 0 then return false end
  call('SADD', users_key(hash), user)
  return true
end

local function release_file(hash, user)
  call('SREM', users_key(hash), user)
  if call('EXISTS', users_key(hash)) == 0 then call('UNLINK', file_key(hash)) end
end

local function renew(id, now)
  local lease = tonumber(field(id, 'lease_nanos')) or 0
  if lease > 0 then call('ZADD', LEASES, whole(now + math.ceil(lease / 1e6) + LEASE_SLACK_MS), id) end
end

local function drop(id)
  local hash = field(id, 'map_hash')
  if hash then release_file(hash, 'world ' .. id) end
  call('UNLINK', world_key(id), log_key(id))
  call('SREM', WORLDS, id)
  call('ZREM', LEASES, id)
  notify(id, '0', '0')
end

local function head(id)
  local values = call('HMGET', world_key(id), unpack(HEAD))
  table.insert(values, 1, id)
  return values
end

local function records(id, first, last, into)
  for _, entry in ipairs(call('XRANGE', log_key(id), first, last)) do table.insert(into, entry[2][2]) end
  return into
end

local steps = {}

function steps.put_map(name, hash, upload, parts)
  if not hold_file(hash, 'name ' .. name, upload, parts) then return {'no file'} end
  local old = call('HGET', MAPS, name)
  call('HSET', MAPS, name, hash)
  if old and old ~= hash then release_file(old, 'name ' .. name) end
  return {'ok'}
end

function steps.delete_map(name)
  local old = call('HGET', MAPS, name)
  call('HDEL', MAPS, name)
  if old then release_file(old, 'name ' .. name) end
  return {'ok'}
end

function steps.list(cursor)
  local page = call('SSCAN', WORLDS, cursor, 'COUNT', 500)
  local heads = {}
  for _, id in ipairs(page[2]) do table.insert(heads, head(id)) end
  return {'ok', page[1], heads}
end

function steps.find(id)
  if not field(id, 'epoch') then return {'missing'} end
  return {'ok', head(id)}
end

function steps.create(id, epoch, map, hash, lease, obstacles, bodies, zones, record, upload, parts, most)
  local old = field(id, 'epoch')
  if old then return {old == epoch and 'ok' or 'taken'} end
  if call('SCARD', WORLDS) >= tonumber(most) then return {'full'} end
  if not hold_file(hash, 'world ' .. id, upload, parts) then return {'no file'} end
  call('HSET', world_key(id), 'map', map, 'map_hash', hash, 'lease_nanos', lease, 'epoch', epoch, 'revision', 0,
       'obstacles', obstacles, 'bodies', bodies, 'zones', zones,
       'checkpoint', record, 'checkpoint_revision', 0, 'log_start', 0, 'log_bytes', 0)
  call('SADD', WORLDS, id)
  renew(id, now_ms())
  return {'ok'}
end

function steps.renew(...)
  local now = now_ms()
  for _, id in ipairs({...}) do renew(id, now) end
  return {'ok'}
end

function steps.delete_lapsed()
  local ids = call('ZRANGEBYSCORE', LEASES, '-inf', whole(now_ms()), 'LIMIT', 0, 200)
  for _, id in ipairs(ids) do drop(id) end
  return {'ok', ids}
end

-- These take a world's id and its epoch first, and run only if it has that.
local world_steps = {}

function world_steps.delete(id)
  drop(id)
  return {'ok'}
end

function world_steps.append(id, epoch, revision, record, obstacles, bodies, zones, least_bytes)
  if tonumber(field(id, 'revision')) + 1 ~= tonumber(revision) then
    local is_repeat = records(id, revision, revision, {})[1] == record
    return {is_repeat and 'ok' or 'conflict', 0}
  end
  call('XADD', log_key(id), revision .. '-0', 'record', record)
  call('HSET', world_key(id), 'revision', revision, 'obstacles', obstacles, 'bodies', bodies, 'zones', zones)
  local bytes = call('HINCRBY', world_key(id), 'log_bytes', #record)
  notify(id, epoch, revision)
  return {'ok', bytes > math.max(tonumber(least_bytes), call('HSTRLEN', world_key(id), 'checkpoint')) and 1 or 0}
end

-- It keeps the log since the checkpoint before, so that a replica that lags a little need not start again.
function world_steps.compact(id, _, revision, record)
  local before = tonumber(field(id, 'checkpoint_revision'))
  if tonumber(revision) > tonumber(field(id, 'revision')) then return {'conflict'} end
  if tonumber(revision) <= before then return {'ok'} end
  call('HSET', world_key(id), 'checkpoint', record, 'checkpoint_revision', revision, 'log_start', whole(before),
       'log_bytes', 0)
  call('XTRIM', log_key(id), 'MINID', whole(before + 1))
  return {'ok'}
end

function world_steps.read(id, _, after)
  local afresh = after == '' or tonumber(after) < tonumber(field(id, 'log_start'))
  local start = afresh and field(id, 'checkpoint_revision') or after
  local found = records(id, whole(start + 1), '+', afresh and {field(id, 'checkpoint')} or {})
  return {'ok', field(id, 'revision'), afresh and 1 or 0, found}
end

function world_steps.change_epoch(id, _, epoch)
  call('HSET', world_key(id), 'epoch', epoch)
  notify(id, '0', '0')
  return {'ok'}
end

local name = ARGV[1]
if steps[name] then return steps[name](unpack(ARGV, 2)) end
if field(ARGV[2], 'epoch') ~= ARGV[3] then return {'missing'} end
return world_steps[name](unpack(ARGV, 2))
