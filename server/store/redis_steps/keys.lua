-- The steps of the Redis store, each of which Redis runs as one atomic whole. CMake joins this file, maps.lua,
-- replicas.lua and worlds.lua into one script. ARGV holds the step's name and then its arguments. A step returns a word
-- for its outcome, and then any results. Each is safe to repeat. docs/storage.md lists the keys.

local call = redis.call
local MAPS, WORLDS, LEASES, NOTICES = 'airlane:maps', 'airlane:worlds', 'airlane:leases', 'airlane:notices'
local REPLICAS, IN_TOUCH = 'airlane:replicas', 'airlane:in_touch'
local DELETED = 'airlane:deleted'
local NOTICES_KEPT, DELETIONS_KEPT = 10000, 100000

local function key(kind, name) return 'airlane:' .. kind .. ':' .. name end
local function field(id, name) return call('HGET', key('world', id), name) end
local function whole(number) return string.format('%d', number) end

local function now_ms()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Appends a notice to the stream that all replicas follow. `home` names the replica that is asked to hand the world
-- over.
local function notify(id, epoch, revision, term, home)
  call('XADD', NOTICES, 'MAXLEN', '~', NOTICES_KEPT, '*', 'world', id, 'epoch', epoch or 0, 'revision', revision or 0,
       'term', term or 0, 'home', home or '')
end

-- A Redis that is out of memory refuses only the first write of a script, and never a deletion. So this harmless
-- deletion lets the rest of the script write. Use it only for the few small writes that keep worlds safe.
local function write_even_if_full() call('ZREM', REPLICAS, '') end

local steps = {}
