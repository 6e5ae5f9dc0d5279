package dev.bloomstarter.internal.snapshot;

import java.time.Instant;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/**
 * What a filter started from.
 *
 * @param snapshot the snapshot that the filter came from
 * @param refusal why the snapshot was not used
 * @param addsMissingSince since when adds may be missing
 */
public record RestoreReport(Restore outcome, @Nullable SavedSnapshot snapshot, @Nullable String refusal,
		@Nullable Instant addsMissingSince) {

	public static final RestoreReport NOTHING = new RestoreReport(Restore.NONE, null, null, null);

	/** Returns the report of a filter whose missing adds something else will supply. */
	public RestoreReport madeUpFor() {
		return new RestoreReport(outcome, snapshot, refusal, null);
	}

	void reportRefusal(Findings findings) {
		if (refusal != null) {
			findings.warn("Its snapshot was not used. " + refusal);
		}
	}

	/** Takes whether it is a template's filter, whose warnings nobody sees. */
	void reportMissingAdds(Findings findings, boolean mayKeepJournal, boolean ofTemplate) {
		if (addsMissingSince == null) {
			return;
		}
		String gap = "The last run is not known to have ended cleanly: adds since " + addsMissingSince
				+ " may be missing. A source to catch up from would close this gap"
				+ (mayKeepJournal ? ", as would journal.store: file." : ".");
		if (ofTemplate && mayKeepJournal) {
			findings.degrade(gap);
		}
		else {
			findings.warn(gap);
		}
	}

}
