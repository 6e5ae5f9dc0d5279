package dev.bloomstarter.internal.list;

import java.net.IDN;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.springframework.util.StringUtils;

/** The lines of a list of domains: hosts, bare names, Adblock's rules and dnsmasq's. */
final class HostLines {

	static final String PROBLEM = "it is no domain, no line of a hosts file and no rule that blocks a whole domain."
			+ " Correct it, or source.format. If it is a comment, set source.comment to its marker.";

	static final String ADDRESS = "(?:0|\\d{1,3}(?:\\.\\d{1,3}){3}|[\\da-fA-F]*:[\\da-fA-F]*:[\\da-fA-F:.]*(?:%\\S+)?)";

	private static final Pattern ADDRESS_WORD = Pattern.compile(ADDRESS);

	// Any other option narrows a rule to some requests.
	private static final Pattern BLOCKING_RULE = Pattern
		.compile("(?:\\|\\|([^^/|]+)\\^\\|?(?:\\$(?:important|all|doc|document)(?:,important)?)?"
				+ "|address=/([^#]+)/[^/\\s]*|(?:local|server)=/([^#]+)/)(?:\\s+#.*)?");

	// Adblock's comments, heading, exceptions and rules for parts of a page.
	private static final Pattern NO_BLOCK = Pattern.compile("(?i)!|\\[adblock|@@|[^\\s#]*#[@?$%]*#");

	// With the no-break space, which comes with text that was copied from a page.
	private static final String SPACES = " \t\f\u00A0";

	// What Linux and macOS call themselves. Block lists repeat these, so that they can
	// replace the system's file.
	private static final Set<String> OWN_NAMES = Set.of("0.0.0.0", "broadcasthost", "ip6-allhosts", "ip6-allnodes",
			"ip6-allrouters", "ip6-localhost", "ip6-localnet", "ip6-loopback", "ip6-mcastprefix", "local", "localhost",
			"localhost.localdomain", "localhost4", "localhost4.localdomain4", "localhost6", "localhost6.localdomain6");

	private HostLines() {
	}

	/** Passes on the line's names, and returns whether all of it is understood. */
	static boolean read(String line, ListSink keys) {
		int comment = line.indexOf('#');
		String[] words = StringUtils.tokenizeToStringArray((comment < 0) ? line : line.substring(0, comment), SPACES);
		if (words.length > 1 && ADDRESS_WORD.matcher(words[0]).matches()) {
			return addAll(words, 1, keys);
		}
		if (words.length == 0 || NO_BLOCK.matcher(line).lookingAt()) {
			return true;
		}
		Matcher rule = BLOCKING_RULE.matcher(line);
		if (rule.matches()) {
			String names = rule.group((rule.group(1) != null) ? 1 : (rule.group(2) != null) ? 2 : 3);
			return addAll(StringUtils.tokenizeToStringArray(names, "/"), 0, keys);
		}
		return words.length == 1 && addAll(words, 0, keys);
	}

	private static boolean addAll(String[] words, int first, ListSink keys) {
		boolean understood = true;
		for (int i = first; i < words.length; i++) {
			String name = plainName(words[i]);
			understood &= !name.isEmpty();
			if (!name.isEmpty() && !OWN_NAMES.contains(name)) {
				keys.add(name);
			}
		}
		return understood;
	}

	/** Returns a name in lower-case ASCII without outer dots, or else an empty text. */
	private static String plainName(String word) {
		int from = word.startsWith("*.") ? 2 : word.startsWith(".") ? 1 : 0;
		String name = word.substring(from, Math.max(from, word.length() - (word.endsWith(".") ? 1 : 0)));
		if (isPlain(name)) {
			return name;
		}
		try {
			name = IDN.toASCII(name, IDN.ALLOW_UNASSIGNED).toLowerCase(Locale.ROOT);
			return isPlain(name) ? name : "";
		}
		catch (IllegalArgumentException ex) {
			return "";
		}
	}

	private static boolean isPlain(String name) {
		for (int i = 0; i < name.length(); i++) {
			char next = name.charAt(i);
			if ((next < 'a' || next > 'z') && (next < '0' || next > '9') && next != '.' && next != '-' && next != '_') {
				return false;
			}
		}
		return true;
	}

}
