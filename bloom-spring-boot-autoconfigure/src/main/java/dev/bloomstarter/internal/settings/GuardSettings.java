package dev.bloomstarter.internal.settings;

/**
 * What a filter's guards may rely on.
 *
 * @param auditRate the share of skippable calls that run; 0 also ends probation
 * @param trustsAdds whether the user has said that every key passes through its adds
 * @param acceptsStaleness whether the user has set {@code max-staleness}
 * @param holdsList whether its keys are a list or a prebuilt snapshot, and no table's
 */
public record GuardSettings(double auditRate, boolean trustsAdds, boolean acceptsStaleness, boolean holdsList) {

	public static final double USUAL_AUDIT_RATE = 0.01;

}
