package com.example;

import dev.bloomstarter.test.AutoConfigureBloomFilters;
import org.junit.jupiter.api.RepeatedTest;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

import static org.assertj.core.api.Assertions.assertThat;

@WebMvcTest
@AutoConfigureBloomFilters
class EventControllerTests {

	@RepeatedTest(2)
	void tellsARepeatFromANewEvent(@Autowired MockMvcTester mvc) {
		assertThat(mvc.post().uri("/events/1")).hasBodyTextEqualTo("new");
		assertThat(mvc.post().uri("/events/1")).hasBodyTextEqualTo("repeat");
	}

}
