-- The steps that read and write a world's head, checkpoint and log. Each replica writes under a random term, and no two
-- records ever have the same revision number and term. So if the store has a replica's latest revision with the same
-- term, the two have the same history.

local FAILED_PRECONDITION = 9
local HEAD = {'map', 'map_hash', 'lease_nanos', 'epoch', 'revision', 'obstacles', 'bodies', 'zones', 'ephemeral'}

-- A member of `terms` is FIRST:TERM, with the first revision of the term as its score.
local function start_term(id, revision, term) call('ZADD', key('terms', id), revision, revision .. ':' .. term) end

local function term_at(id, revision)
  local start = call('ZREVRANGEBYSCORE', key('terms', id), revision, '-inf', 'LIMIT', 0, 1)[1]
  return start and start:match(':(%d+)') or '0'
end

local function terms_from(id, first)
  local terms = {}
  for _, start in ipairs(call('ZRANGEBYSCORE', key('terms', id), first, '+inf')) do
    table.insert(terms, {start:match('(%d+):(%d+)')})
  end
  return terms
end

-- Term 0 means unknown, and matches any term.
local function has_revision(id, revision, term)
  if tonumber(revision) > tonumber(field(id, 'revision')) then return false end
  local stored = term_at(id, revision)
  return term == '0' or stored == '0' or stored == term
end

local function is_latest(id, revision, term)
  return field(id, 'revision') == revision and has_revision(id, revision, term)
end

local function head(id)
  local values = call('HMGET', key('world', id), unpack(HEAD))
  table.insert(values, 1, id)
  table.insert(values, term_at(id, '+inf'))
  return values
end

local function records(id, first, last, into)
  for _, entry in ipairs(call('XRANGE', key('log', id), first, last)) do table.insert(into, entry[2][2]) end
  return into
end

local function from_checkpoint(id, first_term)
  local found = records(id, whole(field(id, 'checkpoint_revision') + 1), '+', {field(id, 'checkpoint')})
  return {'ok', field(id, 'revision'), 1, found, terms_from(id, first_term)}
end

function steps.list(cursor)
  local page = call('SSCAN', WORLDS, cursor, 'COUNT', 500)
  local heads = {}
  for _, id in ipairs(page[2]) do table.insert(heads, head(id)) end
  return {'ok', page[1], heads}
end

function steps.find(id, replica)
  if field(id, 'epoch') then return {'ok', head(id)} end
  local home = home_of(id, replica)
  if not home then return {'missing'} end
  write_even_if_full()
  notify(id, 0, 0, 0, home)
  return {'elsewhere'}
end

function steps.create(id, epoch, revision, term, replica, map, hash, lease, ephemeral, obstacles, bodies, zones, record,
                      upload, parts, most)
  local old = field(id, 'epoch')
  if old then return {old == epoch and has_revision(id, revision, term) and 'ok' or 'taken'} end
  if home_of(id, replica) then return {'taken'} end
  if call('SCARD', WORLDS) >= tonumber(most) then return {'full'} end
  if not hold_file(hash, 'world ' .. id, upload, parts) then return {'no file'} end
  clear_keys(id) -- A replica of the first release leaves some behind.
  call('HSET', key('world', id), 'map', map, 'map_hash', hash, 'lease_nanos', lease, 'ephemeral', ephemeral,
       'epoch', epoch, 'revision', revision, 'obstacles', obstacles, 'bodies', bodies, 'zones', zones,
       'checkpoint', record, 'checkpoint_revision', revision, 'log_start', revision, 'log_bytes', 0)
  call('SADD', WORLDS, id)
  start_term(id, revision, term)
  renew(id, replica, now_ms())
  return steps.release(id, '0', replica)
end

-- These steps take a world's id and epoch as their first arguments, and run only if the stored world has that epoch.
local world_steps = {}

function world_steps.delete(id)
  drop(id)
  return {'ok'}
end

-- `refusals` holds each refused batch's code and message under its key, and each sender's last refused sequence.
local function last_refused(id, sender) return tonumber(call('HGET', key('refusals', id), 'of ' .. sender)) or -1 end

local function note_refusal(id, name, value, most)
  if call('HSET', key('refusals', id), name, value) == 1 and call('RPUSH', key('refused', id), name) > 2 * most then
    call('HDEL', key('refusals', id), call('LPOP', key('refused', id)))
  end
end

-- Returns whether a checkpoint is due and, if the batch has been refused before, the code and message of that.
function world_steps.append(id, epoch, before, term_before, term, batch, sender, sequence, record, obstacles, bodies,
                            zones, least_bytes, most_terms)
  local revision = whole(before + 1)
  if not is_latest(id, before, term_before) then
    local is_repeat = records(id, revision, revision, {})[1] == record and term_at(id, revision) == term
    return {is_repeat and 'ok' or 'conflict', 0}
  end
  local refusal = call('HGET', key('refusals', id), batch)
  if refusal then return {'ok', 0, refusal:match('^(%d+) (.*)$')} end
  if tonumber(sequence) <= last_refused(id, sender) then
    return {'ok', 0, FAILED_PRECONDITION, 'batch ' .. sequence .. ' came too late: the world has refused a later one'}
  end
  call('XADD', key('log', id), revision .. '-0', 'record', record)
  call('HSET', key('world', id), 'revision', revision, 'obstacles', obstacles, 'bodies', bodies, 'zones', zones)
  if term_at(id, before) ~= term then
    start_term(id, revision, term)
    call('ZREMRANGEBYRANK', key('terms', id), 0, whole(-most_terms - 1))
  end
  local bytes = call('HINCRBY', key('world', id), 'log_bytes', #record)
  notify(id, epoch, revision, term)
  return {'ok', bytes > math.max(tonumber(least_bytes), call('HSTRLEN', key('world', id), 'checkpoint')) and 1 or 0}
end

function world_steps.refuse(id, _, revision, term, batch, sender, sequence, code, message, most)
  if not is_latest(id, revision, term) then return {'conflict'} end
  if batch ~= '0' then note_refusal(id, batch, code .. ' ' .. message, most) end
  if sender ~= '0' and tonumber(sequence) > last_refused(id, sender) then
    note_refusal(id, 'of ' .. sender, sequence, most)
  end
  return {'ok'}
end

-- Stores a new checkpoint. The log since the previous checkpoint is kept, so that a replica that lags a little need not
-- reload the world.
function world_steps.compact(id, _, revision, term, record)
  local before = tonumber(field(id, 'checkpoint_revision'))
  if not has_revision(id, revision, term) then return {'conflict'} end
  if tonumber(revision) <= before then return {'ok'} end
  call('HSET', key('world', id), 'checkpoint', record, 'checkpoint_revision', revision, 'log_start', whole(before),
       'log_bytes', 0)
  call('XTRIM', key('log', id), 'MINID', whole(before + 1))
  return {'ok'}
end

-- These two return the latest revision, whether the records start with a checkpoint, the records, and their terms.
function world_steps.load(id, _, replica)
  write_even_if_full()
  hold(id, replica)
  return from_checkpoint(id, 0)
end

function world_steps.read(id, _, after, term)
  if not has_revision(id, after, term) then return {'lost'} end
  local first = whole(after + 1)
  if tonumber(after) < tonumber(field(id, 'log_start')) then return from_checkpoint(id, first) end
  return {'ok', field(id, 'revision'), 0, records(id, first, '+', {}), terms_from(id, first)}
end

function world_steps.change_epoch(id, _, epoch)
  write_even_if_full()
  call('HSET', key('world', id), 'epoch', epoch)
  notify(id)
  return {'ok'}
end

local name = ARGV[1]
if steps[name] then return steps[name](unpack(ARGV, 2)) end
if field(ARGV[2], 'epoch') ~= ARGV[3] then return {'missing'} end
return world_steps[name](unpack(ARGV, 2))
