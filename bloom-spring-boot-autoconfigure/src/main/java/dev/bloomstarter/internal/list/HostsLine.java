package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

import org.springframework.util.StringUtils;

/** A line of a hosts file: an address, its names, and any comment after a {@code #}. */
final class HostsLine {

	static final String ADDRESS = "(?:0|\\d{1,3}(?:\\.\\d{1,3}){3}|[\\da-fA-F]*:[\\da-fA-F]*:[\\da-fA-F:.]*(?:%\\S+)?)";

	private static final Pattern ADDRESS_WORD = Pattern.compile(ADDRESS);

	private static final Pattern NAME = Pattern.compile("[\\p{L}\\d_.-]+");

	// With the no-break space, which comes with text that was copied from a page.
	private static final String SPACES = " \t\f\u00A0";

	// What Linux and macOS call themselves. Block lists repeat these, so that they can
	// replace the system's file.
	private static final Set<String> OWN_NAMES = Set.of("0.0.0.0", "broadcasthost", "ip6-allhosts", "ip6-allnodes",
			"ip6-allrouters", "ip6-localhost", "ip6-localnet", "ip6-loopback", "ip6-mcastprefix", "local", "localhost",
			"localhost.localdomain", "localhost4", "localhost4.localdomain4", "localhost6", "localhost6.localdomain6");

	private HostsLine() {
	}

	static void read(String line, ListSink keys) throws IOException {
		int comment = line.indexOf('#');
		String[] words = StringUtils.tokenizeToStringArray((comment < 0) ? line : line.substring(0, comment), SPACES);
		if (words.length == 0) {
			return;
		}
		boolean addressed = ADDRESS_WORD.matcher(words[0]).matches();
		// Lists that were put together from others have some names without an address.
		if (!addressed && (words.length > 1 || !NAME.matcher(words[0]).matches())) {
			throw new IOException("it does not begin with an address, as a line of a hosts file does."
					+ " Correct it, or source.format. If it is a comment, set source.comment to its marker.");
		}
		for (int i = addressed ? 1 : 0; i < words.length; i++) {
			if (!OWN_NAMES.contains(words[i].toLowerCase(Locale.ROOT))) {
				keys.add(words[i]);
			}
		}
	}

}
