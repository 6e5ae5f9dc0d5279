package dev.bloomstarter.internal.journal;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicInteger;

import org.jspecify.annotations.Nullable;

/**
 * A mapped file that can be unmapped at once. Windows refuses to delete a file that is
 * still mapped, and elsewhere its space would stay taken until a garbage collection.
 */
final class Mapping {

	// Linux allows a process 65,530 by default, and the JVM needs some itself.
	private static final int MOST = 40_000;

	private static final AtomicInteger COUNT = new AtomicInteger();

	private static final int FIRST_JDK_WITH_ARENAS = 22;

	/** Nobody may touch it after {@link #close}, which would crash the JVM. */
	final MappedByteBuffer bytes;

	private @Nullable AutoCloseable unmap;

	private Mapping(MappedByteBuffer bytes, AutoCloseable unmap) {
		this.bytes = bytes;
		this.unmap = unmap;
		COUNT.incrementAndGet();
	}

	static Mapping of(FileChannel file, int size) throws IOException {
		if (COUNT.get() >= MOST) {
			throw new IOException("this process has mapped " + MOST + " journal files, which is its limit");
		}
		try {
			return (Runtime.version().feature() >= FIRST_JDK_WITH_ARENAS) ? inArena(file, size)
					: withCleaner(file, size);
		}
		catch (ReflectiveOperationException ex) {
			throw new IOException("a file cannot be mapped", ex);
		}
	}

	private static Mapping inArena(FileChannel file, int size) throws ReflectiveOperationException {
		Class<?> arenas = Class.forName("java.lang.foreign.Arena");
		Object arena = arenas.getMethod("ofShared").invoke(null);
		Method map = FileChannel.class.getMethod("map", FileChannel.MapMode.class, long.class, long.class, arenas);
		Object segment = map.invoke(file, FileChannel.MapMode.READ_WRITE, 0L, (long) size, arena);
		return new Mapping((MappedByteBuffer) map.getReturnType().getMethod("asByteBuffer").invoke(segment),
				(AutoCloseable) arena);
	}

	private static Mapping withCleaner(FileChannel file, int size) throws IOException, ReflectiveOperationException {
		Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
		unsafe.setAccessible(true);
		Method clean = unsafe.getType().getMethod("invokeCleaner", ByteBuffer.class);
		MappedByteBuffer bytes = file.map(FileChannel.MapMode.READ_WRITE, 0, size);
		return new Mapping(bytes, () -> clean.invoke(unsafe.get(null), bytes));
	}

	/**
	 * Does nothing once it is closed: it has been forced then, or a snapshot has its
	 * records.
	 */
	synchronized void force(int offset, int length) {
		if (unmap != null) {
			bytes.force(offset, length);
		}
	}

	synchronized void close() throws IOException {
		AutoCloseable once = unmap;
		unmap = null;
		try {
			if (once != null) {
				COUNT.decrementAndGet();
				once.close();
			}
		}
		catch (Exception ex) {
			throw new IOException("a file cannot be unmapped", ex);
		}
	}

}
