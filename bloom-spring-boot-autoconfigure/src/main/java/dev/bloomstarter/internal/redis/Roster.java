package dev.bloomstarter.internal.redis;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * The instances that use a filter, as this one remembers them. Redis forgets them when it
 * loses data, which is just when a build must wait for them.
 */
final class Roster {

	/** What an instance that has stopped acknowledges. */
	static final String LEFT = "left";

	private final Map<String, Member> members = new HashMap<>();

	private final Duration longestStep;

	private long lastUpdate = System.nanoTime();

	/**
	 * Creates an empty roster.
	 * @param longestStep the most that members age between updates: while this instance
	 * cannot reach Redis, the silence of others means nothing
	 */
	Roster(Duration longestStep) {
		this.longestStep = longestStep;
	}

	/** Takes what Redis lists now, by the instances' ids. */
	void update(Map<String, Member> listed) {
		long now = System.nanoTime();
		long step = Math.min(now - lastUpdate, longestStep.toNanos());
		lastUpdate = now;
		members.replaceAll((id, member) -> new Member(member.remaining().minusNanos(step), member.acknowledged()));
		// An older copy of the data may list a member with less time than it has.
		listed.forEach((id, member) -> members.merge(id, member, (known,
				stored) -> (stored.acknowledged().equals(LEFT) || stored.remaining().compareTo(known.remaining()) > 0)
						? stored : new Member(known.remaining(), stored.acknowledged())));
		members.values().removeIf((member) -> member.remaining().isNegative() || member.remaining().isZero());
	}

	/** Returns how many instances may have recent keys that this build lacks. */
	long missingFrom(String build) {
		return members.values().stream().filter((member) -> !member.acknowledged().equals(build)).count();
	}

	/**
	 * An instance.
	 *
	 * @param remaining how long it is waited for if it stays silent
	 * @param acknowledged the latest build that it has given its recent keys
	 */
	record Member(Duration remaining, String acknowledged) {
	}

}
