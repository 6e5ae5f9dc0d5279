package dev.bloomstarter.internal.redis;

import java.util.HexFormat;

/** A script that replies with one string, and the name by which a server caches it. */
public record LuaScript(String source, String sha1) {

	/** The code of the error with which a script says that it may not run INFO. */
	public static final String NO_INFO = "BLOOMNOINFO";

	/** Sets {@code server} to the primary's replication id, if ARGV[2] asks for it. */
	public static final String SERVER = """
			local server
			if ARGV[2] == '1' then
			  local info = redis.pcall('INFO', 'replication')
			  local _, last = string.find(type(info) == 'string' and info or '', 'master_replid:', 1, true)
			  if not last then
			    return redis.error_reply('BLOOMNOINFO the server does not show scripts its replication id')
			  end
			  if not string.find(info, 'role:master', 1, true) then
			    return redis.error_reply('READONLY the server is a replica')
			  end
			  server = string.sub(info, last + 1, last + 40)
			end
			""";

	public LuaScript(String source) {
		this(source, HexFormat.of().formatHex(Descriptions.digest("SHA-1", source)));
	}

}
