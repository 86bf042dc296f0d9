-- Tracks which replicas are reachable, which decides when a lease may expire. A lease counts only the time in which the
-- world's clients could have renewed it. A silent replica may have such clients: certainly if it has loaded the world,
-- and possibly even if not, since a load balancer may have sent them there.

-- A replica reports several times a second. One that has not for this long is out of touch.
local SILENCE_MS = 1000
-- How long clients are assumed to keep retrying while they get no answer.
local PATIENCE_MS = 600000
-- The ephemeral worlds of a replica that has been silent this long count as gone.
local HOME_SILENCE_MS = 3000
local EPHEMERAL_CHECK_MS = 5000

local function lease_ms(id) return math.ceil((tonumber(field(id, 'lease_nanos')) or 0) / 1e6) end

local function has_end(id) return lease_ms(id) > 0 or field(id, 'ephemeral') == '1' end

local function hold(id, replica)
  if has_end(id) then call('SADD', key('holders', id), replica) end
end

local function renew(id, replica, now)
  if not has_end(id) then return end
  hold(id, replica)
  call('ZADD', LEASES, whole(now + lease_ms(id) + SILENCE_MS), id)
end

-- The time until which a world must be kept, although nobody has renewed it.
local function kept_until(id, now, grace)
  local chance = math.min(lease_ms(id), PATIENCE_MS) + SILENCE_MS
  local due, is_held = tonumber(call('GET', IN_TOUCH)) + chance, false
  for _, replica in ipairs(call('SMEMBERS', key('holders', id))) do
    local last = tonumber(call('ZSCORE', REPLICAS, replica))
    is_held = is_held or last ~= nil
    if not last then
      call('SREM', key('holders', id), replica)
    elseif last + SILENCE_MS < now then
      due = math.max(due, math.min(now + chance, last + grace + SILENCE_MS + 1))
    end
  end
  -- An ephemeral world with no lease ends with the last replica that has served it.
  if lease_ms(id) == 0 then return is_held and now + EPHEMERAL_CHECK_MS or now end
  return due
end

-- Records a deleted world's epoch, so that a replica can tell a deletion from a world that was lost in a failover.
local function note_deletion(epoch)
  call('ZADD', DELETED, whole(now_ms()), epoch)
  call('ZREMRANGEBYRANK', DELETED, 0, -DELETIONS_KEPT - 1)
end

local function clear_keys(id)
  for _, kind in ipairs({'world', 'log', 'terms', 'refusals', 'refused', 'holders'}) do call('UNLINK', key(kind, id)) end
end

local function drop(id)
  local hash, epoch = field(id, 'map_hash'), field(id, 'epoch')
  call('SREM', WORLDS, id)
  call('ZREM', LEASES, id)
  if hash then release_file(hash, 'world ' .. id) end
  if epoch then note_deletion(epoch) end
  clear_keys(id)
  notify(id)
end

-- The other replica that has an ephemeral world of this id, if any.
local function home_of(id, asker)
  for _, replica in ipairs(call('ZRANGEBYSCORE', REPLICAS, whole(now_ms() - HOME_SILENCE_MS), '+inf')) do
    if replica ~= asker and call('SISMEMBER', key('ephemeral', replica), id) == 1 then return replica end
  end
end

-- The replicas that are silent, and whose last report was at `time` or later.
local function silent_since(time, now)
  return call('ZRANGEBYSCORE', REPLICAS, whole(time), '(' .. whole(now - SILENCE_MS))
end

function steps.renew(replica, ...)
  write_even_if_full()
  local now = now_ms()
  for _, id in ipairs({...}) do renew(id, replica, now) end
  return {'ok'}
end

function steps.leave(replica)
  call('ZREM', REPLICAS, replica)
  call('UNLINK', key('ephemeral', replica))
  return {'ok'}
end

-- Returns the fields of a LeaseReport, and the silent replicas.
function steps.report(replica, grace)
  local now = now_ms()
  local is_full = type(redis.pcall('SETNX', IN_TOUCH, whole(now))) == 'table'
  write_even_if_full()
  local was_silent = (tonumber(call('ZSCORE', REPLICAS, replica)) or 0) + SILENCE_MS < now
  call('ZADD', REPLICAS, whole(now), replica)
  for _, gone in ipairs(call('ZRANGEBYSCORE', REPLICAS, '-inf', '(' .. whole(now - grace - SILENCE_MS))) do
    steps.leave(gone)
  end
  local are_held = #silent_since(now - PATIENCE_MS, now) > 0
  if was_silent or are_held then call('SET', IN_TOUCH, whole(now)) end
  local deleted = {}
  for _, id in ipairs(call('ZRANGEBYSCORE', LEASES, '-inf', whole(now), 'LIMIT', 0, 200)) do
    local due = kept_until(id, now, tonumber(grace))
    if due > now then
      call('ZADD', LEASES, whole(due), id)
    else
      drop(id)
      table.insert(deleted, id)
    end
  end
  return {'ok', deleted, is_full and 1 or 0, was_silent and 1 or 0, are_held and 1 or 0, silent_since(0, now)}
end

-- Reserves an id for an ephemeral world. It takes the id away from any silent replica, which finds out when it
-- reconnects.
function steps.claim(id, replica)
  if field(id, 'epoch') or home_of(id, replica) then return {'taken'} end
  write_even_if_full()
  for _, silent in ipairs(silent_since(0, now_ms())) do call('SREM', key('ephemeral', silent), id) end
  call('SADD', key('ephemeral', replica), id)
  return {'ok'}
end

function steps.release(id, epoch, replica)
  call('SREM', key('ephemeral', replica), id)
  if epoch ~= '0' then note_deletion(epoch) end
  return {'ok'}
end
