-- Which replicas are in touch, and so when a lease may run out. A lease counts only time in which the world's users
-- could have renewed it: time in which each replica that has loaded the world was reporting its use.

-- A replica reports several times a second. One that has not for this long is out of touch.
local SILENCE_MS = 1000
-- After a replica is back in touch, users get a lease's length to renew, but no more than this.
local LONGEST_SECOND_CHANCE_MS = 600000
-- The ephemeral worlds of a replica that has been silent this long count as gone.
local HOME_SILENCE_MS = 3000
local EPHEMERAL_CHECK_MS = 5000
-- Reports for all replicas together: while none is in touch, no user can renew anything.
local ANY = 'any'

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
  local chance = math.min(lease_ms(id), LONGEST_SECOND_CHANCE_MS) + SILENCE_MS
  local due, is_held = tonumber(call('HGET', IN_TOUCH, ANY)) + chance, false
  for _, replica in ipairs(call('SMEMBERS', key('holders', id))) do
    local last = tonumber(call('ZSCORE', REPLICAS, replica))
    if not last then
      call('SREM', key('holders', id), replica)
    elseif last + SILENCE_MS < now then
      due, is_held = math.max(due, math.min(now + chance, last + grace + SILENCE_MS + 1)), true
    else
      due, is_held = math.max(due, tonumber(call('HGET', IN_TOUCH, replica)) + chance), true
    end
  end
  -- An ephemeral world with no lease ends with the last replica that has served it.
  if lease_ms(id) == 0 then return is_held and now + EPHEMERAL_CHECK_MS or now end
  return due
end

local function drop(id)
  local hash = field(id, 'map_hash')
  if hash then release_file(hash, 'world ' .. id) end
  for _, kind in ipairs({'world', 'log', 'terms', 'refusals', 'refused', 'holders'}) do call('UNLINK', key(kind, id)) end
  call('SREM', WORLDS, id)
  call('ZREM', LEASES, id)
  notify(id)
end

-- The other replica that has an ephemeral world of this id, if any.
local function home_of(id, asker)
  for _, replica in ipairs(call('ZRANGEBYSCORE', REPLICAS, whole(now_ms() - HOME_SILENCE_MS), '+inf')) do
    if replica ~= asker and call('SISMEMBER', key('ephemeral', replica), id) == 1 then return replica end
  end
end

local function note_in_touch(replica, now)
  local last = tonumber(call('ZSCORE', REPLICAS, replica))
  if not last or last + SILENCE_MS < now then call('HSET', IN_TOUCH, replica, whole(now)) end
  call('ZADD', REPLICAS, whole(now), replica)
end

function steps.renew(replica, ...)
  write_even_if_full()
  local now = now_ms()
  for _, id in ipairs({...}) do renew(id, replica, now) end
  return {'ok'}
end

function steps.leave(replica)
  call('ZREM', REPLICAS, replica)
  call('HDEL', IN_TOUCH, replica)
  call('UNLINK', key('ephemeral', replica))
  return {'ok'}
end

-- Returns the worlds that it has deleted, and whether Redis is full.
function steps.report(replica, grace)
  local now = now_ms()
  local is_full = type(redis.pcall('HSETNX', IN_TOUCH, replica, whole(now))) == 'table'
  write_even_if_full()
  note_in_touch(replica, now)
  note_in_touch(ANY, now)
  for _, gone in ipairs(call('ZRANGEBYSCORE', REPLICAS, '-inf', '(' .. whole(now - grace - SILENCE_MS))) do
    steps.leave(gone)
  end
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
  return {'ok', deleted, is_full and 1 or 0}
end

function steps.claim(id, replica)
  if field(id, 'epoch') or home_of(id, replica) then return {'taken'} end
  write_even_if_full()
  call('SADD', key('ephemeral', replica), id)
  return {'ok'}
end

function steps.release(id, replica)
  call('SREM', key('ephemeral', replica), id)
  return {'ok'}
end
