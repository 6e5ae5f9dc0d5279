package dev.bloomstarter.internal.shard;

import dev.bloomstarter.internal.redis.LuaScript;

/**
 * The Lua scripts. Each replies with one string, and each may run late or twice, since a
 * client sends a command again after it has reconnected.
 * <p>
 * The first line makes a read-only replica refuse a script. Those that allocate no shard
 * also run on a server that is out of memory.
 */
enum ShardScript {

	/** Takes each word's first and last offset. Replies with the state and the words. */
	LOOKUP(Lua.SHARD + """
			local state = state_of(KEYS[1])
			local reply = {state}
			if state ~= 'M' and state ~= 'F' then
			  local call, key, argv, n = redis.call, KEYS[1], ARGV, 1
			  for i = 3, #argv, 2 do
			    n = n + 1
			    reply[n] = call('GETRANGE', key, argv[i], argv[i + 1])
			  end
			end
			return table.concat(reply)
			"""),

	/**
	 * Takes bit offsets. Replies with the state and, if any were set, their old values.
	 */
	ADD(Lua.SHARD + """
			local function set_bits(key)
			  local old, n, fresh, changes, counted = {}, 0, 0, 0, 0
			  local per_key = tonumber(ARGV[3])
			  -- unpack fails at 8,000 values.
			  for first = 4, #ARGV, 1500 do
			    local ops, m = {}, 0
			    for i = first, math.min(first + 1499, #ARGV) do
			      ops[m + 1], ops[m + 2], ops[m + 3], ops[m + 4] = 'SET', 'u1', ARGV[i], '1'
			      m = m + 4
			    end
			    for _, bit in ipairs(redis.call('BITFIELD', key, unpack(ops))) do
			      n = n + 1
			      old[n] = bit == 0 and '0' or '1'
			      fresh = fresh + 1 - bit
			      if n % per_key == 0 and fresh > counted then changes, counted = changes + 1, fresh end
			    end
			  end
			  if fresh > 0 then
			    redis.call('BITFIELD', key, 'INCRBY', 'i64', '#11', fresh, 'INCRBY', 'i64', '#12', changes)
			  end
			  return table.concat(old)
			end
			local state, next_state = state_of(KEYS[1]), state_of(KEYS[2])
			if state == 'F' or (state == 'M' and next_state == 'F') then return 'F' end
			local old = next_state == 'B' and set_bits(KEYS[2]) or ''
			if state ~= 'M' then old = set_bits(KEYS[1]) end
			return state .. old
			"""),

	/**
	 * Takes the shard's length. Replies with the state, that of the next build, and the
	 * header.
	 */
	INSPECT(Lua.SHARD + """
			local state = state_of(KEYS[1])
			if state == 'R' and redis.call('STRLEN', KEYS[1]) ~= tonumber(ARGV[3]) then
			  state = 'U'
			  redis.call('SETRANGE', KEYS[1], 28, state)
			end
			return state .. state_of(KEYS[2]) .. redis.call('GETRANGE', KEYS[1], 0, 383)
			"""),

	/** Replies with the state and, if that is ready, the bits. */
	READ(Lua.SHARD + """
			local state = state_of(KEYS[1])
			return state == 'R' and state .. redis.call('GETRANGE', KEYS[1], 384, -1) or state
			"""),

	/** Takes a token, a blank header and the last offset. Opens an empty next build. */
	BEGIN(Lua.ALLOCATING + """
			if state_of(KEYS[1]) == 'F' then return 'F' end
			local next_state, header = state_of(KEYS[2])
			if next_state == 'M' or string.sub(header, 33, 48) ~= ARGV[3] then create(KEYS[2], 'B') end
			return 'R'
			"""),

	/**
	 * Takes a token, and a zeroed header with the scanned bits. Makes the next build
	 * serve.
	 */
	COMMIT(Lua.ALLOCATING
			+ """
					local state, header = state_of(KEYS[1])
					if state == 'F' or (state == 'R' and string.sub(header, 33, 48) == ARGV[3]) then return state end
					local next_state, next_header = state_of(KEYS[2])
					if next_state ~= 'B' or string.sub(next_header, 33, 48) ~= ARGV[3] then return 'M' end
					local changes = state == 'M' and 0 or struct.unpack('>i8', header, 97)
					redis.call('SET', KEYS[3], ARGV[4])
					redis.call('BITOP', 'OR', KEYS[3], KEYS[3], KEYS[2])
					redis.call('SETRANGE', KEYS[3], 88, struct.pack('>i8i8', redis.call('BITCOUNT', KEYS[3], 384, -1), changes + 1))
					redis.call('SETRANGE', KEYS[3], 28, 'R')
					redis.call('RENAME', KEYS[3], KEYS[1])
					redis.call('DEL', KEYS[2])
					return 'R'
					"""),

	/** Takes a token. Drops the next build if it is that one. */
	ABANDON(Lua.SHARD + """
			local next_state, header = state_of(KEYS[2])
			if next_state ~= 'M' and string.sub(header, 33, 48) == ARGV[3] then redis.call('DEL', KEYS[2]) end
			return 'R'
			"""),

	/** Ends the trust in a shard, and in any build of it that has begun. */
	SUSPEND(Lua.SHARD + """
			local state = state_of(KEYS[1])
			if state == 'F' then return state end
			redis.call('DEL', KEYS[2])
			if state == 'R' then redis.call('SETRANGE', KEYS[1], 28, 'S') end
			return 'R'
			"""),

	/**
	 * Takes what BEGIN takes. Trusts a shard as it is, and creates it if it is missing.
	 */
	ACCEPT(Lua.ALLOCATING
			+ """
					local state = state_of(KEYS[1])
					if state == 'F' then return state end
					if state == 'M' then create(KEYS[1], 'R') elseif state ~= 'R' then
					  if redis.call('STRLEN', KEYS[1]) <= tonumber(ARGV[5]) then redis.call('SETRANGE', KEYS[1], ARGV[5], '\\0') end
					  stamp(KEYS[1], 'R')
					end
					return 'R'
					"""),

	/** Replies with the node's eviction policy, or with nothing if it will not tell. */
	POLICY("""
			#!lua flags=allow-oom
			local info = redis.pcall('INFO', 'memory')
			return type(info) == 'string' and string.match(info, 'maxmemory_policy:([%w-]+)') or ''
			"""),

	/** See {@link ControlKey}. */
	CONTROL("#!lua flags=allow-oom\n" + LuaScript.SERVER
			+ """
					local key, settings, op, member = KEYS[1], ARGV[1], ARGV[3], ARGV[4]
					local known_version, known_suspended, token, lease, occasion = ARGV[5], ARGV[6], ARGV[7], ARGV[8], ARGV[9]
					local time = redis.call('TIME')
					local now = time[1] * 1000 + math.floor(time[2] / 1000)
					local stored, fields = redis.call('HGETALL', key), {}
					for i = 1, #stored, 2 do fields[stored[i]] = stored[i + 1] end
					local function text(number) return string.format('%.0f', number) end
					local function number(field) return tonumber(fields[field] or '0') end
					local function set(field, value)
					  if fields[field] ~= value then
					    fields[field] = value
					    redis.call('HSET', key, field, value)
					  end
					end

					if fields.settings and fields.settings ~= settings then return 'F' .. fields.settings end
					if not fields.settings or (server and fields.server ~= server) then
					  set('settings', settings)
					  set('server', server or '-')
					  set('since', text(now))
					  set('lease-until', '0')
					end

					if tonumber(known_version) > number('suspension') then
					  set('suspension', known_version)
					  set('suspended', known_suspended)
					end
					-- A resume that arrives late must not end a later suspension.
					if op == 'SUSPEND' or (op == 'RESUME' and tonumber(known_version) == number('suspension')) then
					  set('suspension', text(math.max(now, number('suspension') + 1)))
					  set('suspended', tostring(op == 'SUSPEND'))
					end
					local suspended = fields.suspended == 'true'

					local leased = number('lease-until') > now
					if op == 'CLAIM' and not leased and not suspended then
					  set('lease', token)
					  leased = true
					end
					if leased and fields.lease == token then
					  leased = op ~= 'RELEASE' and not suspended
					  set('lease-until', leased and text(now + lease) or '0')
					  if leased and op == 'ANNOUNCE' then set('build', token) end
					end
					if op == 'SCHEDULE' and tonumber(occasion) > number('occasion') then
					  set('occasion', occasion)
					  set('occasion-member', member)
					end

					if op == 'CHECK' and (fields['check-member'] == member or number('check-until') <= now) then
					  set('check-member', member)
					  set('check-until', text(now + occasion))
					end
					if ARGV[10] ~= '-' and (op == 'SOURCE' or not fields.source) then set('source', ARGV[10]) end
					local reply = {'R', fields.suspension or '0', tostring(suspended),
					  leased and fields.lease or '-', fields.build or '-', fields['occasion-member'] or '-', fields.source or '-',
					  fields['check-member'] or '-'}
					return table.concat(reply, ' ')
					""");

	@SuppressWarnings("ImmutableEnumChecker")
	final LuaScript lua;

	ShardScript(String source) {
		this.lua = new LuaScript(source);
	}

	private static final class Lua {

		// ARGV[1] is the shard's identity. Another server's stamp is recorded at once, or
		// moving a slot away and back would hide what was lost in between.
		static final String STATE = """
				local function state_of(key)
				  local header = redis.call('GETRANGE', key, '0', '103')
				  if header == '' then return 'M' end
				  if string.sub(header, 1, 28) ~= ARGV[1] then return 'F', header end
				  local state = string.sub(header, 29, 29)
				  if server and (state == 'R' or state == 'B') and string.sub(header, 49, 88) ~= server then
				    state = 'U'
				    redis.call('SETRANGE', key, '28', state)
				  end
				  return state, header
				end
				""";

		static final String SHARD = "#!lua flags=allow-oom\n" + LuaScript.SERVER + STATE;

		// The last byte comes first, so that Redis allocates the string at its exact
		// size.
		static final String ALLOCATING = "#!lua\n" + LuaScript.SERVER + STATE + """
				local function stamp(key, state)
				  redis.call('SETRANGE', key, 28, state .. '\\0\\0\\0' .. ARGV[3] .. (server or string.rep('\\0', 40)))
				end
				local function create(key, state)
				  redis.call('DEL', key)
				  redis.call('SETRANGE', key, ARGV[5], '\\0')
				  redis.call('SETRANGE', key, 0, ARGV[4])
				  stamp(key, state)
				end
				""";

	}

}
