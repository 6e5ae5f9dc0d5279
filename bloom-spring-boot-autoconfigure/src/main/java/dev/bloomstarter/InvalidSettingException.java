package dev.bloomstarter;

/** A setting, given to the builder or as a property, cannot be honoured. */
public final class InvalidSettingException extends IllegalArgumentException {

	private static final long serialVersionUID = 1L;

	private final String setting;

	private final String problem;

	private final String cure;

	/**
	 * Creates a refusal.
	 * @param setting the builder method's or the property's name
	 * @param problem what is wrong, as the rest of a sentence that begins with the name
	 * @param cure what to do about it, as a sentence
	 */
	public InvalidSettingException(String setting, String problem, String cure) {
		super(setting + " " + problem + ". " + cure);
		this.setting = setting;
		this.problem = problem;
		this.cure = cure;
	}

	/** Returns the builder method's or the property's name. */
	public String setting() {
		return setting;
	}

	/** Returns what is wrong with the setting. */
	public String problem() {
		return problem;
	}

	/** Returns what to do about it. */
	public String cure() {
		return cure;
	}

}
