package dev.bloomstarter.internal.list;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class ZeroSearchTests {

	@Test
	void findsAZeroAtAnyPlaceAndNoneOutsideItsRange() {
		ZeroSearch search = new ZeroSearch(16);
		for (char other : new char[] { 1, 'a', 0x100, 0x8000, 0x8001, 0xFFFF }) {
			for (int length = 0; length <= 16; length++) {
				for (int zero = 0; zero <= length; zero++) {
					char[] text = ("\0" + String.valueOf(other).repeat(17)).toCharArray();
					text[1 + zero] = 0;
					assertThat(search.lengthBeforeZero(text, 1, length)).isEqualTo(zero);
				}
			}
		}
	}

}
