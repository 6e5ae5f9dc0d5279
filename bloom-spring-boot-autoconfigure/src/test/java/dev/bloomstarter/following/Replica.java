package dev.bloomstarter.following;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.jpa.BloomKey;
import dev.bloomstarter.memory.Conversation;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * An instance that follows "users", writes to it through JPA, and takes orders from its
 * input.
 */
@SpringBootConfiguration
@EnableAutoConfiguration
class Replica {

	public static void main(String[] arguments) {
		try (ConfigurableApplicationContext context = SpringApplication.run(Replica.class, arguments)) {
			BloomFilterRegistry registry = context.getBean(BloomFilterRegistry.class);
			BloomFilter emails = registry.get("emails");
			EntityManagerFactory entities = context.getBean(EntityManagerFactory.class);
			Conversation.serve((line) -> {
				String[] words = line.split(" ", -1);
				try {
					switch (words[0]) {
						case "persist" -> entities.runInTransaction((manager) -> manager.persist(new User(words[1])));
						case "rebuild" -> registry.rebuild("emails")
							.whenComplete((done, failure) -> System.out.println("Rebuilt, " + failure))
							.isDone();
						default -> {
							boolean[] found = emails.mightContainEach(List.of(words));
							return IntStream.range(1, found.length)
								.mapToObj((i) -> found[i] ? "1" : "0")
								.collect(Collectors.joining());
						}
					}
					return "done";
				}
				catch (RuntimeException ex) {
					return "failed";
				}
			});
		}
	}

	@Entity
	@Table(name = "users")
	static class User {

		@Id
		@BloomKey("emails")
		String email;

		User() {
		}

		User(String email) {
			this.email = email;
		}

	}

}
