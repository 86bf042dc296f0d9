-- Map files are reference-counted: one is kept for as long as a map name or a world uses it. `upload` is the key of a
-- newly uploaded copy, or empty.
local function hold_file(hash, user, upload, parts)
  if upload ~= '' and call('HLEN', upload) == tonumber(parts) then
    call('RENAME', upload, key('file', hash))
    call('PERSIST', key('file', hash))
  end
  if call('EXISTS', key('file', hash)) == 0 then return false end
  call('SADD', key('users', hash), user)
  return true
end

local function release_file(hash, user)
  call('SREM', key('users', hash), user)
  if call('EXISTS', key('users', hash)) == 0 then call('UNLINK', key('file', hash)) end
end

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
