package dev.bloomstarter.internal.journal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * What a journal says of itself. It fits one sector, which a disk writes whole or not at
 * all.
 *
 * @param id tells its records from any other journal's
 * @param wide whether its hashes have 128 bits
 * @param description what kind of filter it is for, in bytes that the caller understands
 * @param forced the records before this index have been forced to disk
 * @param bases the snapshots that it continues: the latest, and any whose save may have
 * replaced that
 */
@SuppressWarnings("ArrayRecordComponent")
public record JournalHead(long id, boolean wide, byte[] description, long forced, List<Base> bases) {

	/** The name of the snapshot while there is none. */
	public static final String NO_SNAPSHOT = "";

	private static final int BYTES = 512;

	private static final int FIELD_BYTES = BYTES - Integer.BYTES;

	private static final long MAGIC = 0x89424C4F4F4D4A0AL;

	private static final int VERSION = 1;

	private static final int MAX_BASES = 6;

	/** Returns the head of a journal without records. */
	public static JournalHead of(boolean wide, byte[] description, String snapshot) {
		return new JournalHead(new SecureRandom().nextLong(), wide, description, 0, List.of(new Base(snapshot, 0, 0)));
	}

	JournalHead forcedTo(long index) {
		return new JournalHead(id, wide, description, Math.max(forced, index), bases);
	}

	JournalHead continuing(Base only) {
		return new JournalHead(id, wide, description, forced, List.of(only));
	}

	JournalHead alsoContinuing(Base next) {
		List<Base> all = new ArrayList<>(bases);
		all.add(next);
		if (all.size() > MAX_BASES) {
			all.remove(1);
		}
		return new JournalHead(id, wide, description, forced, all);
	}

	byte[] toBytes() throws IOException {
		ByteArrayOutputStream fields = new ByteArrayOutputStream();
		DataOutputStream out = new DataOutputStream(fields);
		out.writeLong(MAGIC);
		out.writeShort(VERSION);
		out.writeBoolean(wide);
		out.writeLong(id);
		out.writeLong(forced);
		out.writeByte(description.length);
		out.write(description);
		out.writeByte(bases.size());
		for (Base base : bases) {
			out.writeUTF(base.snapshot());
			out.writeLong(base.start());
			out.writeLong(base.overlapEnd());
		}
		ByteBuffer sector = ByteBuffer.allocate(BYTES).put(fields.toByteArray());
		return sector.putInt(FIELD_BYTES, checksum(sector.array())).array();
	}

	static JournalHead read(Path file) throws IOException {
		byte[] bytes;
		try (InputStream in = Files.newInputStream(file)) {
			bytes = in.readNBytes(BYTES);
		}
		if (bytes.length < BYTES || ByteBuffer.wrap(bytes).getInt(FIELD_BYTES) != checksum(bytes)) {
			throw new InvalidJournalException(file + " is damaged");
		}
		DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
		if (in.readLong() != MAGIC || in.readShort() != VERSION) {
			throw new InvalidJournalException(file + " has an unknown format; a later release may have written it");
		}
		boolean wide = in.readBoolean();
		long id = in.readLong();
		long forced = in.readLong();
		byte[] description = in.readNBytes(in.readUnsignedByte());
		List<Base> bases = new ArrayList<>();
		for (int count = in.readUnsignedByte(); count > 0; count--) {
			bases.add(new Base(in.readUTF(), in.readLong(), in.readLong()));
		}
		return new JournalHead(id, wide, description, forced, bases);
	}

	private static int checksum(byte[] sector) {
		CRC32C checksum = new CRC32C();
		checksum.update(sector, 0, FIELD_BYTES);
		return (int) checksum.getValue();
	}

	/**
	 * A snapshot, and the records that it lacks.
	 *
	 * @param start the first record that it may lack
	 * @param overlapEnd the first that it certainly lacks: those before were written
	 * while it was copied
	 */
	public record Base(String snapshot, long start, long overlapEnd) {
	}

}
