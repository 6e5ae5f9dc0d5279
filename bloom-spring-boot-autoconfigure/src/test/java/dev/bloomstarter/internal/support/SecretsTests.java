package dev.bloomstarter.internal.support;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

class SecretsTests {

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			s3://key:hunter2@bucket/a                  | s3://***@bucket/a
			ftp://me:hun/t@er2@host/a                  | ftp://***@host/a
			ftp://me:hun?ter2@host/a                   | ftp://***
			GET https://host/a?sig=hunter2&b=1 failed  | GET https://host/a?*** failed
			jdbc:sqlserver://host;password=hunter2     | jdbc:sqlserver://host;***
			/var/lib/app/keys.bloom                    | /var/lib/app/keys.bloom
			""")
	void masksCredentials(String text, String masked) {
		assertThat(Secrets.mask(text)).isEqualTo(masked);
	}

}
