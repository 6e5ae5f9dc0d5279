import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Holds all that the library's classes name against a second class path. Arguments: the
 * classes' directory, a file with the class path of their build, one with the other class
 * path, and one with the expected differences.
 */
public class Linkage {

	private static final Pattern CLASS_NAME = Pattern.compile("([a-z]\\w*\\.){2,}[A-Z][\\w$]*");

	// Tags of the constant pool.
	private static final Set<Integer> CLASS_OR_STRING = Set.of(7, 8);

	private final ClassPath built;

	private final ClassPath other;

	private final Set<String> differences = new TreeSet<>();

	private int references;

	Linkage(ClassPath built, ClassPath other) {
		this.built = built;
		this.other = other;
	}

	public static void main(String[] arguments) throws IOException {
		Path classes = Path.of(arguments[0]);
		Linkage linkage = new Linkage(new ClassPath(classes, arguments[1]), new ClassPath(classes, arguments[2]));
		try (Stream<Path> files = Files.walk(classes)) {
			for (Path file : files.filter((each) -> each.toString().endsWith(".class")).toList()) {
				linkage.check(new ClassReader(Files.readAllBytes(file)));
			}
		}
		List<String> expected = Files.readAllLines(Path.of(arguments[3]))
			.stream()
			.filter((line) -> !line.isBlank() && !line.startsWith("#"))
			.toList();
		List<String> faults = Stream.concat(
				linkage.differences.stream().filter((found) -> expected.stream().noneMatch(found::startsWith)),
				expected.stream()
					.filter((line) -> linkage.differences.stream().noneMatch((found) -> found.startsWith(line)))
					.map((line) -> "expected, but not found: " + line))
			.toList();
		faults.forEach(System.out::println);
		System.out.printf("%d references, %d differences, %d faults%n", linkage.references, linkage.differences.size(),
				faults.size());
		System.exit(faults.isEmpty() ? 0 : 1);
	}

	private void check(ClassReader reader) {
		ClassNode user = new ClassNode();
		// A remapper is shown every class name, in code, signatures and annotations.
		reader.accept(new ClassRemapper(user, new Remapper() {

			@Override
			public String map(String name) {
				checkClass(reader.getClassName(), name, "uses");
				return name;
			}

			@Override
			public Object mapValue(Object value) {
				if (value instanceof String text && CLASS_NAME.matcher(text).matches()) {
					checkClass(reader.getClassName(), text.replace('.', '/'), "spells");
				}
				return super.mapValue(value);
			}

			@Override
			public String mapAnnotationAttributeName(String annotation, String name) {
				String owner = Type.getType(annotation).getInternalName();
				if (name != null && other.find(owner)
					.filter((type) -> type.methods.stream().noneMatch((method) -> method.name.equals(name)))
					.isPresent()) {
					report(reader.getClassName(), "sets", owner + "#" + name);
				}
				return name;
			}

		}), 0);
		user.methods.forEach((method) -> method.instructions.forEach((step) -> checkInstruction(user.name, step)));
		checkInheritance(user);
		checkConstants(reader);
	}

	private void checkClass(String user, String name, String verb) {
		references++;
		if (built.find(name).isPresent() && other.find(name).isEmpty()) {
			report(user, verb, name);
		}
	}

	private void checkInstruction(String user, AbstractInsnNode step) {
		if (step instanceof MethodInsnNode call) {
			checkMember(user, call.owner, call.name + call.desc);
		}
		else if (step instanceof FieldInsnNode field) {
			checkMember(user, field.owner, field.name + ":" + field.desc);
		}
		else if (step instanceof InvokeDynamicInsnNode lambda && lambda.bsm.getOwner().endsWith("LambdaMetafactory")) {
			checkMember(user, Type.getReturnType(lambda.desc).getInternalName(), lambda.name + lambda.bsmArgs[0]);
			Handle target = (Handle) lambda.bsmArgs[1];
			checkMember(user, target.getOwner(), target.getName() + target.getDesc());
		}
	}

	// A missing owner is reported as a class.
	private void checkMember(String user, String owner, String member) {
		references++;
		if (other.find(owner).isPresent() && !built.linkage(owner, member).equals(other.linkage(owner, member))) {
			report(user, "links", owner + "#" + member);
		}
	}

	private void checkInheritance(ClassNode user) {
		Set<String> overridden = built.overridden(user);
		overridden.removeAll(other.overridden(user));
		overridden.forEach((method) -> report(user.name, "no longer overrides", method));
		Set<String> unimplemented = other.unimplemented(user);
		unimplemented.removeAll(built.unimplemented(user));
		unimplemented.forEach((method) -> report(user.name, "does not implement", method));
	}

	// The compiler copies a constant's value, and leaves only its class in the pool.
	private void checkConstants(ClassReader user) {
		Set<Object> pool = pool(user);
		for (Object entry : pool) {
			if (entry instanceof Type owner && other.find(owner.getInternalName()).isPresent()) {
				Map<String, Object> others = other.constants(owner.getInternalName());
				built.constants(owner.getInternalName()).forEach((name, value) -> {
					boolean mayBeUsed = (value instanceof String) ? pool.contains(value) : others.containsKey(name);
					if (mayBeUsed && !value.equals(others.get(name))) {
						report(user.getClassName(), "copies", owner.getInternalName() + "#" + name);
					}
				});
			}
		}
	}

	private static Set<Object> pool(ClassReader reader) {
		char[] buffer = new char[reader.getMaxStringLength()];
		return IntStream.range(1, reader.getItemCount())
			.filter((i) -> reader.getItem(i) > 0 && CLASS_OR_STRING.contains(reader.readByte(reader.getItem(i) - 1)))
			.mapToObj((i) -> reader.readConst(i, buffer))
			.collect(Collectors.toSet());
	}

	private void report(String user, String verb, String what) {
		differences.add((user.replace("dev/bloomstarter/", "") + " " + verb + " " + what).replace('/', '.'));
	}

	private static final class ClassPath {

		private final ClassLoader loader;

		private final Map<String, Optional<ClassNode>> classes = new HashMap<>();

		ClassPath(Path library, String listing) throws IOException {
			List<URL> urls = new ArrayList<>(List.of(library.toUri().toURL()));
			for (String jar : Files.readString(Path.of(listing)).strip().split(File.pathSeparator)) {
				urls.add(Path.of(jar).toUri().toURL());
			}
			this.loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
		}

		Optional<ClassNode> find(String name) {
			return classes.computeIfAbsent(name, (unknown) -> {
				try (InputStream bytes = loader.getResourceAsStream(name + ".class")) {
					if (bytes == null) {
						return Optional.empty();
					}
					ClassNode type = new ClassNode();
					new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE);
					return Optional.of(type);
				}
				catch (IOException ex) {
					throw new UncheckedIOException(ex);
				}
			});
		}

		/** Returns what the JVM checks of a member, or nothing if it is not there. */
		Optional<Integer> linkage(String owner, String member) {
			int kind = find(owner).map((type) -> type.access & Opcodes.ACC_INTERFACE).orElse(0);
			return lineage(owner)
				.flatMap((type) -> Stream.concat(
						type.methods.stream().filter((method) -> id(method).equals(member)).map((each) -> each.access),
						type.fields.stream()
							.filter((field) -> (field.name + ":" + field.desc).equals(member))
							.map((field) -> field.access)))
				.findFirst()
				.map((access) -> kind | access & (Opcodes.ACC_STATIC | Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED));
		}

		Map<String, Object> constants(String owner) {
			return lineage(owner).flatMap((type) -> type.fields.stream())
				.filter((field) -> field.value != null && (field.access & Opcodes.ACC_PRIVATE) == 0)
				.collect(Collectors.toMap((field) -> field.name, (field) -> field.value, (own, inherited) -> own));
		}

		Set<String> overridden(ClassNode type) {
			Set<String> methods = ids(lineage(type.name).skip(1), Opcodes.ACC_FINAL, 0);
			methods.retainAll(ids(Stream.of(type), 0, 0));
			methods.removeIf((method) -> method.startsWith("<"));
			return methods;
		}

		Set<String> unimplemented(ClassNode type) {
			Set<String> methods = ids(lineage(type.name), Opcodes.ACC_ABSTRACT, Opcodes.ACC_ABSTRACT);
			methods.removeAll(ids(lineage(type.name), Opcodes.ACC_ABSTRACT, 0));
			return methods;
		}

		private Stream<ClassNode> lineage(String name) {
			return find(name).stream()
				.flatMap((type) -> Stream.concat(Stream.of(type),
						Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
							.flatMap(this::lineage)));
		}

		private static Set<String> ids(Stream<ClassNode> types, int mask, int access) {
			return new TreeSet<>(types.flatMap((type) -> type.methods.stream())
				.filter((method) -> (method.access & mask) == access)
				.map(ClassPath::id)
				.toList());
		}

		private static String id(MethodNode method) {
			return method.name + method.desc;
		}

	}

}
