package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * An annotation's key, or its {@code confirm}. Its variables are checked when it is
 * parsed: SpEL would read a misspelt one as {@code null}, and the key would silently
 * never be added.
 */
final class KeyExpression {

	private static final int RESULT = -1;

	private static final Pattern VARIABLE = Pattern.compile("#\\p{javaJavaIdentifierPart}+");

	private static final List<Class<?>> KEY_TYPES = List.of(CharSequence.class, Long.class, Integer.class, Short.class,
			Byte.class, BigInteger.class, BigDecimal.class, UUID.class, byte[].class, Optional.class);

	private final Declaration declaration;

	private final StandardEvaluationContext sharedContext;

	private final String attribute;

	private final SpelExpression expression;

	// From each variable that the expression uses to its argument's index, or to RESULT.
	private final Map<String, Integer> variables = new HashMap<>();

	// The index, if the expression is one variable and so needs no evaluation.
	private final @Nullable Integer plainVariable;

	KeyExpression(Declaration declaration, StandardEvaluationContext sharedContext) {
		this(declaration, sharedContext, "key", keyOf(declaration));
		if (variables.isEmpty() && beanNames().isEmpty()) {
			throw refusal("uses no argument", "Write an argument as #name or #p0.");
		}
	}

	KeyExpression(Declaration declaration, StandardEvaluationContext sharedContext, String attribute, String text) {
		this.declaration = declaration;
		this.sharedContext = sharedContext;
		this.attribute = attribute;
		try {
			expression = new SpelExpressionParser().parseRaw(text);
		}
		catch (ParseException | IllegalStateException ex) {
			throw declaration.refusal("has the malformed " + attribute + " \"" + text + "\" (" + ex.getMessage() + ")",
					"Write it in SpEL, such as \"#user.email\".");
		}
		nodes(expression.getAST()).filter(VariableReference.class::isInstance)
			.map(SpelNode::toStringAST)
			.filter((name) -> !name.equals("#this"))
			.forEach((name) -> variables.put(name, indexOf(name.substring(1))));
		plainVariable = variables.get(expression.getAST().toStringAST());
	}

	private static String keyOf(Declaration declaration) {
		if (declaration.key().isBlank() && declaration.parameterCount() != 1) {
			throw declaration.refusal("has no key, and the method has not exactly one parameter",
					"Give a key, such as key = \"#email\".");
		}
		return declaration.key().isBlank() ? "#p0" : declaration.key();
	}

	private static Stream<SpelNode> nodes(SpelNode node) {
		return Stream.concat(Stream.of(node),
				IntStream.range(0, node.getChildCount()).mapToObj(node::getChild).flatMap(KeyExpression::nodes));
	}

	private List<String> beanNames() {
		return nodes(expression.getAST()).filter(BeanReference.class::isInstance)
			.map((bean) -> bean.toStringAST().replaceAll("^@|'", ""))
			.toList();
	}

	/**
	 * Refuses a misspelt bean, which would show only when the expression is first asked.
	 */
	void checkBeans(BeanFactory beans) {
		for (String name : beanNames()) {
			if (!beans.containsBean(name)) {
				throw refusal("uses the unknown bean @" + name,
						"Write the bean's name: by default that of its type, with a small first letter.");
			}
		}
	}

	/** Returns whether it takes one element of an argument by its index. */
	boolean indexes(int argument) {
		return nodes(expression.getAST())
			.anyMatch((node) -> node instanceof CompoundExpression && node.getChild(1) instanceof Indexer
					&& Objects.equals(variables.get(node.getChild(0).toStringAST()), argument));
	}

	private int indexOf(String variable) {
		Method method = declaration.method();
		@Nullable String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
		int named = (names != null) ? Arrays.asList(names).indexOf(variable) : -1;
		if (variable.equals("result")) {
			if (named >= 0 || declaration.returnsVoid()) {
				throw refusal(
						"uses #result, " + ((named >= 0) ? "which is also a parameter" : "but nothing is returned"),
						"Take the key from an argument, such as #p0.");
			}
			return RESULT;
		}
		if (named >= 0) {
			return named;
		}
		for (int i = 0; i < declaration.parameterCount(); i++) {
			if (variable.equals("p" + i) || variable.equals("a" + i)) {
				return i;
			}
		}
		throw refusal("uses the unknown variable #" + variable,
				(names != null) ? "Use one of the parameters " + Arrays.toString(names) + "."
						: "Compile with -parameters, or refer to arguments as #p0, #p1 and so on.");
	}

	/** Refuses {@code #result} for advice that may skip the method. */
	void checkIsKnownBeforeCall() {
		if (usesResult()) {
			throw declaration.refusal("uses #result, which a skipped method does not have",
					"Take the key from an argument.");
		}
	}

	/** Refuses a variable whose declared type shows that it can never be a key. */
	void checkType(boolean manyAllowed) {
		if (plainVariable == null) {
			return;
		}
		Class<?> type = typeOf(plainVariable);
		if (!(manyAllowed && isMany())
				&& KEY_TYPES.stream().noneMatch((key) -> key.isAssignableFrom(type) || type.isAssignableFrom(key))) {
			throw refusal("has the type " + type.getSimpleName(),
					"Make it text, a whole number, a BigDecimal, a UUID or a byte[], such as \"#user.email\".");
		}
	}

	/** Returns whether its form or declared type shows that it gives several keys. */
	boolean isMany() {
		if (plainVariable != null) {
			Class<?> type = typeOf(plainVariable);
			return (type.isArray() && type != byte[].class) || Iterable.class.isAssignableFrom(type);
		}
		return isProjection() || lastStep() instanceof InlineList;
	}

	boolean isProjection() {
		return lastStep() instanceof Projection;
	}

	private SpelNode lastStep() {
		SpelNode root = expression.getAST();
		return (root instanceof CompoundExpression) ? root.getChild(root.getChildCount() - 1) : root;
	}

	private Class<?> typeOf(int variable) {
		return ClassUtils.resolvePrimitiveIfNecessary(
				(variable == RESULT) ? declaration.valueClass() : declaration.method().getParameterTypes()[variable]);
	}

	/** Returns whether the two differ at most in how they name the arguments. */
	boolean isSameAs(KeyExpression other) {
		return byPosition().equals(other.byPosition());
	}

	private String byPosition() {
		return VARIABLE.matcher(expression.toStringAST())
			.replaceAll((variable) -> "#" + variables.get(variable.group()));
	}

	/** Returns whether the key is that argument, as it is. */
	boolean isArgument(int index) {
		return plainVariable != null && plainVariable == index;
	}

	boolean uses(int argument) {
		return variables.containsValue(argument);
	}

	/**
	 * Returns whether a method may change what it gives, as by setting a generated id.
	 */
	boolean mayChange() {
		return plainVariable == null;
	}

	boolean usesResult() {
		return variables.containsValue(RESULT);
	}

	/** Evaluates the expression. An {@code Optional} stands for its content. */
	@Nullable Object value(@Nullable Object[] arguments, @Nullable Object returned) {
		Object result = ObjectUtils.unwrapOptional(returned);
		if (result == null && usesResult()) {
			return null;
		}
		if (plainVariable != null) {
			return ObjectUtils.unwrapOptional((plainVariable == RESULT) ? result : arguments[plainVariable]);
		}
		StandardEvaluationContext context = new StandardEvaluationContext();
		sharedContext.applyDelegatesTo(context);
		variables.forEach(
				(name, index) -> context.setVariable(name.substring(1), (index == RESULT) ? result : arguments[index]));
		return ObjectUtils.unwrapOptional(expression.getValue(context));
	}

	/** As {@link #value} before the call, and safe from what the method changes. */
	@Nullable Object copyOfValue(@Nullable Object[] arguments) {
		Object value = value(arguments, null);
		if (value instanceof byte[] bytes) {
			return bytes.clone();
		}
		return (value instanceof CharSequence) ? value.toString() : value;
	}

	/** As {@link #value}, with a collection or array spread out and without nulls. */
	List<Object> keys(@Nullable Object[] arguments, @Nullable Object returned) {
		List<Object> keys = new ArrayList<>();
		collect(value(arguments, returned), keys);
		return keys;
	}

	// What can change is copied, since a remove keeps its keys until the commit.
	private static void collect(@Nullable Object value, List<Object> keys) {
		if (value instanceof byte[] bytes) {
			keys.add(bytes.clone());
		}
		else if (ObjectUtils.isArray(value)) {
			collect(Arrays.asList(ObjectUtils.toObjectArray(value)), keys);
		}
		// A Path iterates over Paths without end; the filter refuses it instead.
		else if (value instanceof Iterable<?> many && !(value instanceof Path)) {
			many.forEach((element) -> collect(ObjectUtils.unwrapOptional(element), keys));
		}
		else if (value != null) {
			keys.add((value instanceof CharSequence) ? value.toString() : value);
		}
	}

	InvalidSettingException refusal(String problem, String cure) {
		return declaration
			.refusal("has the " + attribute + " \"" + expression.getExpressionString() + "\", which " + problem, cure);
	}

}
