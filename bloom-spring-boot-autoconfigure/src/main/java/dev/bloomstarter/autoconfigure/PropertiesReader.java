package dev.bloomstarter.autoconfigure;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

import dev.bloomstarter.InvalidSettingException;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Binds the properties. Plain map binding would make {@code user-emails} in YAML and
 * {@code BLOOM_FILTERS_USEREMAILS_...} two filters, and would not see a misspelt
 * environment variable.
 */
final class PropertiesReader {

	private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("bloom");

	private static final ConfigurationPropertyName FILTERS = ROOT.append("filters");

	private static final ConfigurationPropertyName DEFAULTS = ROOT.append("defaults");

	// A name goes into bean names, paths, URLs and keys.
	private static final Pattern FILTER_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,99}");

	private final Binder binder;

	// Files come before environment variables, which lose a name's dashes and case.
	private final List<Given> given = new ArrayList<>();

	private final Set<ConfigurationPropertyName> known = new HashSet<>();

	private PropertiesReader(Environment environment) {
		this.binder = Binder.get(environment);
		for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
			if (source instanceof IterableConfigurationPropertySource names) {
				boolean variable = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
				names.stream().filter(ROOT::isAncestorOf).forEach((name) -> given.add(new Given(name, variable)));
			}
		}
		given.sort(Comparator.comparing(Given::variable));
	}

	static BloomProperties read(Environment environment) {
		return read(environment, Set.of());
	}

	/**
	 * Reads them with the filters that {@code @BloomKey} declares, which may have none.
	 */
	static BloomProperties read(Environment environment, Set<String> declared) {
		return new PropertiesReader(environment).read(declared);
	}

	private BloomProperties read(Set<String> declared) {
		BloomProperties general = bind(ROOT, BloomProperties.class);
		Map<String, FilterProperties> filters = new LinkedHashMap<>();
		Set<ConfigurationPropertyName> seen = new HashSet<>();
		List<Given> names = new ArrayList<>(given);
		declared.stream().map(PropertiesReader::declared).forEach(names::add);
		names.sort(Comparator.comparing(Given::variable));
		for (Given property : names) {
			ConfigurationPropertyName name = property.name();
			if (FILTERS.isAncestorOf(name) && !isKnown(property) && seen.add(name.chop(3))) {
				filters.put(filterName(name), bind(name.chop(3), FilterProperties.class));
			}
		}
		given.forEach(this::checkKnown);
		return general.withFilters(filters);
	}

	private static Given declared(String name) {
		checkName(name, "@BloomKey(\"" + name + "\")");
		return new Given(ConfigurationPropertyName.adapt(FILTERS + "." + name, '.'), false);
	}

	private static String filterName(ConfigurationPropertyName property) {
		String name = property.getElement(2, Form.ORIGINAL);
		checkName(name, property.chop(3).toString());
		return name;
	}

	private static void checkName(String name, String where) {
		if (!FILTER_NAME.matcher(name).matches()) {
			throw new InvalidSettingException(where, "is not a valid name for a filter",
					"Use up to 100 letters, digits, '-' and '_'.");
		}
	}

	private void checkKnown(Given property) {
		ConfigurationPropertyName name = property.name();
		// Other variables may be no settings: Kubernetes gives a service "bloom" a
		// BLOOM_PORT.
		boolean ours = !property.variable() || FILTERS.isAncestorOf(name) || DEFAULTS.isAncestorOf(name);
		if (ours && !isKnown(property)) {
			throw new InvalidSettingException(name.toString(), "is not a known setting", property.variable()
					? "Correct or remove the environment variable. In its name, either leave out every dash or write every dash as '_'."
					: "Correct its spelling or its indentation, or remove it.");
		}
	}

	// The binder also finds a variable that has an underscore for every dash.
	private boolean isKnown(Given property) {
		return known.contains(property.name()) || (property.variable() && known.stream()
			.anyMatch((name) -> name.toString().replace('-', '.').equals(property.name().toString())));
	}

	private <T> T bind(ConfigurationPropertyName prefix, Class<T> type) {
		// Not bindOrCreate, which on Spring Boot 3.5 creates nothing after a failure.
		return binder.bind(prefix, Bindable.of(type), new BindHandler() {

			@Override
			public <V> @Nullable Bindable<V> onStart(ConfigurationPropertyName name, Bindable<V> target,
					BindContext context) {
				known.add(name);
				// The filters are bound one by one.
				return name.equals(FILTERS) ? null : target;
			}

			@Override
			public @Nullable Object onFailure(ConfigurationPropertyName name, Bindable<?> target, BindContext context,
					Exception error) throws Exception {
				// A heading with nothing under it, such as a filter that has only the
				// defaults.
				boolean ofAChild = error instanceof BindException;
				if (!ofAChild && "".equals(binder.bind(name, Bindable.of(String.class)).orElse(null))) {
					return null;
				}
				throw error;
			}

		}).orElseGet(() -> new Binder().bindOrCreate(prefix, Bindable.of(type), null));
	}

	private record Given(ConfigurationPropertyName name, boolean variable) {
	}

}
