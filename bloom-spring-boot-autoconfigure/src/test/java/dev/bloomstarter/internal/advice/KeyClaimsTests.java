package dev.bloomstarter.internal.advice;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.annotation.Caller;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

@Timeout(30)
class KeyClaimsTests {

	@Test
	void waitForAHolderThatNeverEndsFails() {
		KeyClaims<String> claims = new KeyClaims<>(Duration.ofMillis(10));
		take(claims, "key", "stuck");
		assertThatThrownBy(Caller.start(() -> take(claims, "key", "waiter").isEmpty())::result)
			.hasCauseInstanceOf(BloomFilterUnavailableException.class)
			.hasMessageContaining("has not finished");
	}

	@Test
	void finishedKeyIsForgotten() {
		KeyClaims<String> claims = new KeyClaims<>(Duration.ofMinutes(1));
		WeakReference<Object> key = contendFor(new Object(), claims);
		await().until(() -> {
			System.gc();
			return key.get() == null;
		});
		assertThat(take(claims, "next", "holder")).isEmpty();
	}

	private static WeakReference<Object> contendFor(Object key, KeyClaims<String> claims) {
		take(claims, key, "first");
		Caller waiter = Caller.start(() -> take(claims, key, "second").isEmpty()).waiting();
		claims.release(key, "first");
		assertThat(waiter.result()).isTrue();
		claims.release(key, "second");
		return new WeakReference<>(key);
	}

	private static List<String> take(KeyClaims<String> claims, Object key, String holder) {
		return claims.take(key, holder, new KeyClaims.Waiter(Thread.currentThread(), "", null)).join();
	}

}
