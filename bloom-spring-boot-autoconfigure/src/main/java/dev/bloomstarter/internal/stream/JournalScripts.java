package dev.bloomstarter.internal.stream;

import dev.bloomstarter.internal.redis.LuaScript;

/**
 * The journal's Lua. Each script may run late or twice. A change to what they store needs
 * a new format number in {@link JournalCalls}.
 */
final class JournalScripts {

	private static final String ALLOCATING = "#!lua\n";

	private static final String EVEN_OUT_OF_MEMORY = "#!lua flags=allow-oom\n";

	// Reads the head, and begins an epoch if Redis may have lost anything.
	private static final String HEAD = LuaScript.SERVER
			+ """
							local head, entries = KEYS[1], KEYS[2]
							local settle, version, cursor = tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
							local h = {}
							local function text(number) return string.format('%d', number) end
							local function fetch(names)
							  local values = redis.call('HMGET', head, unpack(names))
							  for i, name in ipairs(names) do h[name] = tonumber(values[i]) or 0 end
							  return values
							end
							local function store(fields)
							  local pairs_of = {}
							  for name, value in pairs(fields) do
							    h[name] = value
							    pairs_of[#pairs_of + 1], pairs_of[#pairs_of + 2] = name, text(value)
							  end
							  redis.call('HSET', head, unpack(pairs_of))
							end
							local function fetch_rest()
							  fetch{'settled', 'settle_until', 'base', 'base_epoch', 'join', 'watched', 'missing', 'hold', 'rescued', 'unwitnessed',
							      'cut_bytes', 'snapshot', 'pieces', 'from', 'to', 'saved_time', 'saved_bytes', 'saved_at', 'saved_size'}
							end
							local stored = fetch{'settings', 'server', 'epoch', 'version', 'time', 'shift', 'last', 'cut', 'bytes'}
							if stored[1] and stored[1] ~= ARGV[1] then return 'F' .. stored[1] end

							local clock = redis.call('TIME')
							local now, floor = clock[1] * 1000000 + clock[2] + h.shift, math.max(h.time, h.version, tonumber(ARGV[3]))
							if floor - now > 1000000 then store{shift = h.shift + floor - now} end
							now = math.max(now, floor + 1)

							local function append(changes, ...)
					  local bytes = h.bytes + #changes + 32
					  local entry = struct.pack('>i8i8', now, bytes) .. changes
					  h.last = h.last + 1
					  redis.call('XADD', entries, text(h.last) .. '-0', 'e', entry)
					  redis.call('HSET', head, 'last', text(h.last), 'time', text(now), 'bytes', text(bytes), ...)
					  return entry
					end
					local broken = not stored[1] or redis.call('XLEN', entries) ~= h.last - h.cut
					local function begin_epoch()
					  fetch_rest()
					  if broken then
					    broken = false
					    redis.call('UNLINK', entries)
					    store{cut = h.last, cut_bytes = h.bytes, join = h.last, from = h.last, to = h.last, saved_bytes = h.bytes,
					        base = h.snapshot ~= 0 and h.saved_time or 0, base_epoch = 0}
					  elseif h.snapshot == 0 then
					    store{join = h.cut, base = 0, base_epoch = 0}
					  elseif h.settled == 1 then
					    store{join = h.last, base = math.max(h.base, h.time), base_epoch = h.epoch}
					  end
					  store{rescued = h.settled == 0 and h.rescued or 0, unwitnessed = 1}
					  store{epoch = now, version = now, settled = 0, settle_until = now + settle, watched = 0}
					  redis.call('HSET', head, 'settings', ARGV[1], 'server', server or '-')
					end
					if broken or (server and stored[2] ~= server) or (version == h.version and cursor > h.last) then
					  begin_epoch()
					end
							""";

	private static final String WHOLE_HEAD = HEAD + """
			local snapshot, upload = KEYS[3], KEYS[4]
			fetch_rest()
			""";

	private static final String SAME_VERSION = WHOLE_HEAD + """
			if version ~= h.version then return 'N' end
			""";

	private static final String EXCHANGE = HEAD
			+ """
					local attached, own, appended = version == h.version and cursor >= h.cut, 0, nil
					if ARGV[9] then
					  local writer = 'writer:' .. ARGV[7]
					  local sequence, number, epoch = string.match(redis.call('HGET', head, writer) or '0 0 0', '(%d+) (%d+) (%d+)')
					  if ARGV[8] == sequence and tonumber(epoch) == h.epoch then
					    own = tonumber(number)
					  elseif tonumber(ARGV[8]) >= tonumber(sequence) and (attached or string.sub(ARGV[9], 1, 1) == 'A') then
					    own = h.last + 1
					  appended = append(ARGV[9], writer, string.format('%s %d %d %d', ARGV[8], own, h.epoch, now))
					  end
					end
					local reply, size = {attached and 'R' or 'N', struct.pack('>i8i8i8i8', now, h.epoch, own, h.last)}, 0
					local function pass(entry)
					  reply[#reply + 1], reply[#reply + 2] = struct.pack('>i4', #entry), entry
					  cursor, size = cursor + 1, size + #entry + 512
					end
					while attached and cursor < h.last and size < 524288 do
					  if appended and cursor + 1 == own then
					    pass(appended)
					  else
					    local found = redis.call('XRANGE', entries, text(cursor + 1), '+', 'COUNT', 16)
					    if #found == 0 then return redis.error_reply('ERR the stream was changed by hand') end
					    for _, entry in ipairs(found) do pass(entry[2][2]) end
					  end
					end
					return table.concat(reply)
					""";

	/**
	 * Takes a writer, its sequence number and changes. Appends them once, and replies as
	 * {@link #READ} does.
	 */
	static final LuaScript APPEND = new LuaScript(ALLOCATING + EXCHANGE);

	/** Replies with the entries after the cursor, if the caller's version holds. */
	static final LuaScript READ = new LuaScript(EVEN_OUT_OF_MEMORY + EXCHANGE);

	/**
	 * Takes an {@link Offer}. Ends the settling when it is due, and replies with the
	 * head.
	 */
	static final LuaScript SURVEY = new LuaScript(EVEN_OUT_OF_MEMORY + WHOLE_HEAD
			+ """
							local claim, claim_epoch, current_at = tonumber(ARGV[7]), tonumber(ARGV[8]), tonumber(ARGV[9])
							local watching, hold, missing = ARGV[10] == 'true', tonumber(ARGV[11]), tonumber(ARGV[12])
							local function note_missing(time)
							  if time > 0 and (h.missing == 0 or time < h.missing) then store{missing = time} end
							end
							if h.snapshot ~= 0 and (tonumber(redis.call('HGET', snapshot, 'token')) ~= h.snapshot
							    or redis.call('HLEN', snapshot) ~= h.pieces + 2) then
							  store{snapshot = 0}
							end
							if h.snapshot == 0 and h.settled == 1 and claim > 0 and watching then begin_epoch() end
					if h.snapshot == 0 and h.settled == 0 and h.base ~= 0 then store{base = 0, base_epoch = 0} end
							if math.abs(hold) > math.abs(h.hold) then store{hold = hold, version = now} end

							local survivor = claim > 0 and claim_epoch ~= h.epoch
							if survivor and watching and h.unwitnessed == 1 then store{unwitnessed = 0} end
							local rescue = survivor and claim > h.base and h.cut <= h.join and (watching or h.snapshot ~= 0)
							if rescue then
							  store{version = h.settled == 1 and now or h.version, settled = 0, settle_until = now + settle}
							elseif h.settled == 0 then
							  if survivor then note_missing(missing) end
							  if survivor and claim <= h.base and claim_epoch == h.base_epoch and current_at > h.watched then
							    store{watched = current_at}
							  end
							  if now >= h.settle_until then
							    store{settled = 1}
							    local intact = h.rescued == 0 and h.watched >= h.base
							    note_missing(h.base > 0 and not intact and math.max(h.base, h.watched) or 0)
							  end
							end

							local all = redis.call('HGETALL', head)
							for i = 1, #all, 2 do
							  if string.sub(all[i], 1, 7) == 'writer:' and now - string.match(all[i + 1], '%d+$') > 3600000000 then
							    redis.call('HDEL', head, all[i])
							  end
							end
							h.settings, h.server, h.now, h.rescue = nil, nil, now, rescue and 1 or 0
							local reply = {'R'}
							for name, value in pairs(h) do reply[#reply + 1] = name .. '=' .. text(value) end
							return table.concat(reply, ' ')
							""");

	/**
	 * Takes an upload's token and rank, whether it is a rescue, an index and that piece.
	 * A first piece displaces an upload of a lower rank.
	 */
	static final LuaScript PUT_PIECE = new LuaScript(ALLOCATING + SAME_VERSION + """
			local under_way = redis.call('HMGET', upload, 'token', 'rank')
			if under_way[1] ~= ARGV[7] then
			  if ARGV[10] ~= '0' or (under_way[1] and tonumber(under_way[2]) >= tonumber(ARGV[8])) then return 'N' end
			  redis.call('UNLINK', upload)
			end
			redis.call('HSET', upload, 'token', ARGV[7], 'rank', ARGV[8], ARGV[10], ARGV[11])
			redis.call('PEXPIRE', upload, text(settle / 1000 + 1000))
			if ARGV[9] == 'true' and h.settled == 0 then store{settle_until = now + settle} end
			return 'R'
			""");

	/**
	 * Takes an upload's token, its pieces and size, why it was made, the copy's position
	 * before it, and the last entry that it may hold. Makes it the snapshot.
	 */
	static final LuaScript PUBLISH = new LuaScript(EVEN_OUT_OF_MEMORY + WHOLE_HEAD
			+ """
					local token, pieces, size, purpose = tonumber(ARGV[7]), tonumber(ARGV[8]), tonumber(ARGV[9]), ARGV[10]
					local epoch, from, time, bytes, to = tonumber(ARGV[11]), tonumber(ARGV[12]), tonumber(ARGV[13]), tonumber(ARGV[14]), tonumber(ARGV[15])
					if h.snapshot == token then return 'R' end
					if redis.call('HGET', upload, 'token') ~= ARGV[7] then return 'N' end
					local fits = version == h.version and redis.call('HLEN', upload) == pieces + 2
					if purpose == 'RESCUE' then
					  fits = fits and time > h.base and h.cut <= h.join
					elseif purpose == 'ACCEPT' then
					  fits = fits and h.snapshot == 0
					else
					  fits = fits and from >= h.cut and (h.snapshot == 0 or from >= h.from)
					end
					if not fits then
					  redis.call('UNLINK', upload)
					  return 'N'
					end
					if purpose == 'RESCUE' then
					  store{base = time, base_epoch = epoch, rescued = 1, version = now, settled = 0, settle_until = now + settle}
					  -- No keys, but a time: copies that load this snapshot then outrank those that have not.
					append('A' .. string.char(8))
					from, to, bytes = h.join, h.last, h.cut_bytes
					elseif purpose == 'ACCEPT' then
					  store{base = math.max(h.base, time), time = now, unwitnessed = 0}
					  from, to, bytes, time = h.cut, h.last, h.cut_bytes, math.max(time, 1)
					end
					redis.call('UNLINK', snapshot)
					redis.call('RENAME', upload, snapshot)
					redis.call('PERSIST', snapshot)
					store{snapshot = token, pieces = pieces, from = from, to = to, saved_time = time, saved_bytes = bytes,
					    saved_at = now, saved_size = size}
					return 'R'
					""");

	/** Takes a snapshot's token and an index. Replies with that piece. */
	static final LuaScript GET_PIECE = new LuaScript(EVEN_OUT_OF_MEMORY + SAME_VERSION + """
			local piece = h.snapshot == tonumber(ARGV[7]) and redis.call('HGET', snapshot, ARGV[8])
			return piece and 'R' .. piece or 'N'
			""");

	/** Takes the token of a damaged snapshot, which counts as missing from then on. */
	static final LuaScript DISCARD = new LuaScript(EVEN_OUT_OF_MEMORY + WHOLE_HEAD + """
			if h.snapshot == tonumber(ARGV[7]) then store{snapshot = 0} end
			return 'R'
			""");

	/**
	 * Takes the last entry to drop, and whether to go past the snapshot. Drops a part
	 * that is quick to free, and replies with N if that was nothing.
	 */
	static final LuaScript CUT = new LuaScript(EVEN_OUT_OF_MEMORY + SAME_VERSION + """
			local target = math.min(tonumber(ARGV[7]), h.last, h.cut + 2000)
			if ARGV[8] ~= 'true' then target = math.min(target, h.snapshot ~= 0 and h.from or 0) end
			-- A late survivor's copy needs every entry of this epoch.
			if now < h.settle_until + 12 * settle then target = math.min(target, h.join) end
			if target <= h.cut then return 'N' end
			local _, bytes = struct.unpack('>i8i8', redis.call('XRANGE', entries, text(target), text(target))[1][2][2])
			redis.call('XTRIM', entries, 'MAXLEN', text(h.last - target))
			store{cut = target, cut_bytes = bytes, snapshot = target <= h.from and h.snapshot or 0}
			return 'R'
			""");

	/** Suspends the filter, or takes the suspension that a resume ends. */
	static final LuaScript HOLD = new LuaScript(EVEN_OUT_OF_MEMORY + WHOLE_HEAD + """
			local time = math.max(now, math.abs(h.hold) + 1)
			if not ARGV[7] then
			  store{hold = time, version = now}
			elseif h.hold <= tonumber(ARGV[7]) and -h.hold < tonumber(ARGV[7]) then
			  store{hold = -math.max(time, ARGV[7] + 1), version = now}
			end
			return 'R'
			""");

	/** Forgets that adds may be missing. */
	static final LuaScript ACCEPT_LOSS = new LuaScript(EVEN_OUT_OF_MEMORY + WHOLE_HEAD + """
			store{missing = 0, unwitnessed = 0}
			return 'R'
			""");

	private JournalScripts() {
	}

}
