package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.AnnotatedElement;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.jpa.BloomKey;

import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.Resource;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;
import org.springframework.util.ClassUtils;

/**
 * Refuses a {@code @BloomKey} that Hibernate will never see, whose filter would stay
 * empty.
 */
final class UnmanagedKeys {

	private static final String DESCRIPTOR = BloomKey.class.descriptorString();

	private static final String REPOSITORY = "org.springframework.data.repository.Repository";

	private static final Set<String> MAPPED = Set.of("jakarta.persistence.Entity",
			"jakarta.persistence.MappedSuperclass", "jakarta.persistence.Embeddable");

	private UnmanagedKeys() {
	}

	static void refuse(ConfigurableApplicationContext context) {
		boolean hibernate = FilterBeanRegistrar.hasHibernate(context);
		// That can map any class.
		if (hibernate && context.getResource("classpath:META-INF/orm.xml").exists()) {
			return;
		}
		Stream.concat(mentioningIt(context), entitiesOfRepositories(context))
			.forEach((type) -> refuseKeysOf(type, () -> hibernate && isMapped(type, context)));
	}

	// An entity may take the annotation from an interface, or embed a plain class.
	private static boolean isMapped(Class<?> type, ConfigurableApplicationContext context) {
		return type.isInterface()
				|| Stream.of(type.getAnnotations())
					.anyMatch((annotation) -> MAPPED.contains(annotation.annotationType().getName()))
				|| EntityClasses.keys(context).reaches(type);
	}

	private static void refuseKeysOf(Class<?> type, BooleanSupplier mapped) {
		Stream.<AnnotatedElement>concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods()))
			.map((member) -> member.getAnnotation(BloomKey.class))
			.filter(Objects::nonNull)
			.findFirst()
			.filter((key) -> !mapped.getAsBoolean())
			.ifPresent((key) -> {
				throw new InvalidSettingException("@BloomKey(\"" + key.value() + "\") in " + type.getName(),
						"has no effect, since Hibernate does not manage that class",
						"Remove it, and name the table in bloom.filters." + key.value()
								+ ".source.table and source.column.");
			});
	}

	// Spring's scanner reads no fields, and loading every class would be slow.
	private static Stream<Class<?>> mentioningIt(ConfigurableApplicationContext context) {
		List<Class<?>> found = new ArrayList<>();
		try {
			for (String base : AutoConfigurationPackages.has(context) ? AutoConfigurationPackages.get(context)
					: List.<String>of()) {
				for (Resource file : base.isEmpty() ? new Resource[0]
						: context.getResources("classpath*:" + base.replace('.', '/') + "/**/*.class")) {
					if (file.getContentAsString(StandardCharsets.ISO_8859_1).contains(DESCRIPTOR)) {
						found.add(ClassUtils.resolveClassName(new SimpleMetadataReaderFactory().getMetadataReader(file)
							.getClassMetadata()
							.getClassName(), context.getClassLoader()));
					}
				}
			}
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		return found.stream();
	}

	private static Stream<Class<?>> entitiesOfRepositories(ConfigurableApplicationContext context) {
		if (!ClassUtils.isPresent(REPOSITORY, context.getClassLoader())) {
			return Stream.empty();
		}
		Class<?> repository = ClassUtils.resolveClassName(REPOSITORY, context.getClassLoader());
		return Stream.of(context.getBeanNamesForType(repository, true, false))
			.map((name) -> ResolvableType.forClass(context.getType(name, false))
				.as(repository)
				.getGeneric(0)
				.toClass());
	}

}
