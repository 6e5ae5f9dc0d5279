package dev.bloomstarter.internal.bean;

import dev.bloomstarter.BloomFilter;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The trust in a filter that the application has made, whose keys are its own affair. */
public final class OwnFilterTrust implements Trust {

	private static final Log logger = LogFactory.getLog(OwnFilterTrust.class);

	private final BloomFilter filter;

	private final double auditRate;

	private volatile @Nullable String contradiction;

	public OwnFilterTrust(BloomFilter filter, double auditRate) {
		this.filter = filter;
		this.auditRate = auditRate;
	}

	@Override
	public Proof proof() {
		return (contradiction == null) ? Proof.COPY : Proof.NONE;
	}

	@Override
	public String lackOfProof() {
		return contradiction
				+ " has found a row whose key the filter called absent. Find the cause, and restart the application";
	}

	@Override
	public double auditRate() {
		return auditRate;
	}

	@Override
	public boolean reportFound(Object key, String finder) {
		boolean wrong = filter.isCertainlyAbsent(key);
		if (wrong) {
			contradiction = finder;
			logger.error("The guards of a Bloom filter skip nothing from now on: " + lackOfProof() + ".");
		}
		return wrong;
	}

}
