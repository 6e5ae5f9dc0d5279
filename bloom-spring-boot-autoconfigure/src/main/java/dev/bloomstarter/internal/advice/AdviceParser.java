package dev.bloomstarter.internal.advice;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import dev.bloomstarter.annotation.BloomAdd;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.annotation.BloomRemove;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotationPredicates;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/** Turns a method's annotations into advice, and refuses those that cannot work. */
final class AdviceParser {

	private static final Log logger = LogFactory.getLog(AdviceParser.class);

	private final NamedFilters filters;

	private final BeanFactory beans;

	// One for all filters, since a deadlock may span several.
	private final KeyClaims<OnceCall> claims = new KeyClaims<>(Duration.ofMinutes(1));

	// A method is parsed again for each interface and proxy that it is seen through.
	private final Set<Method> warnedOf = ConcurrentHashMap.newKeySet();

	private final StandardEvaluationContext sharedContext = new StandardEvaluationContext();

	AdviceParser(NamedFilters filters, BeanFactory beans) {
		this.filters = filters;
		this.beans = beans;
		this.sharedContext.setBeanResolver(new BeanFactoryResolver(beans));
	}

	/** Returns its advice, outermost first. */
	List<Advice> parse(Method method, Class<?> beanClass) {
		Method specific = BridgeMethods.resolve(AopUtils.getMostSpecificMethod(method, beanClass));
		MergedAnnotations annotations = MergedAnnotations.from(specific, SearchStrategy.TYPE_HIERARCHY);
		List<Declaration> guards = declarations(annotations, BloomGuard.class, specific, beanClass);
		List<Declaration> adds = declarations(annotations, BloomAdd.class, specific, beanClass);
		List<Advice> advice = new ArrayList<>();
		for (Declaration guard : guards) {
			if (adds.stream().anyMatch((add) -> add.filter().equals(guard.filter()) && add.key().equals(guard.key()))) {
				throw guard.refusal("would skip every new key that its @BloomAdd is to add",
						"Guard the method that reads, and add in the one that writes.");
			}
			advice.add(guard(guard, annotations.get(BloomGuard.class).synthesize(), beanClass));
		}
		for (Declaration once : declarations(annotations, BloomOnce.class, specific, beanClass)) {
			checkUnshared(once, adds, "has the filter and key of a @BloomAdd, which records it before the work is done",
					"Remove the @BloomAdd: @BloomOnce records the key itself.");
			checkUnshared(once, guards, "has the filter and key of a @BloomGuard, so the method would never run",
					"Remove the @BloomGuard.");
			advice.add(once(once, annotations.get(BloomOnce.class).getString("confirm"), beanClass));
			advice.add(new CommitObserver(once, key(once), filters));
		}
		// Outside the adds, so that a key which is both added and removed is never
		// missing.
		for (Declaration remove : declarations(annotations, BloomRemove.class, specific, beanClass)) {
			RemoveAdvice removes = new RemoveAdvice(remove, key(remove), filters);
			if (remove.returnsVoid() && warnedOf.add(remove.method())) {
				logger.warn(remove.label()
						+ " removes nothing, since a void method gives no proof of a delete. Return a boolean or the count of deleted rows.");
			}
			advice.add(removes);
		}
		adds.forEach((add) -> advice.add(new AddAdvice(add, key(add), filters)));
		return advice;
	}

	private GuardAdvice guard(Declaration declaration, BloomGuard annotation, Class<?> beanClass) {
		KeyExpression key = key(declaration);
		GuardAdvice guard = new GuardAdvice(declaration, key, filters, annotation.orThrow(),
				Libraries.DATA ? DerivedQuery.of(declaration, beanClass, key) : null);
		if (guard.answersUndeclaredNull() && warnedOf.add(declaration.method())) {
			logger.warn(declaration.label() + " returns null for a key that is not in the filter '"
					+ declaration.filter()
					+ "', but the method is not @Nullable. If it throws when it finds nothing, name the exception in "
					+ "orThrow. Otherwise mark it @Nullable, or return an Optional.");
		}
		return guard;
	}

	private void checkUnshared(Declaration once, List<Declaration> others, String problem, String cure) {
		if (others.stream()
			.anyMatch((other) -> other.filter().equals(once.filter()) && key(other).isSameAs(key(once)))) {
			throw once.refusal(problem, cure);
		}
	}

	private OnceAdvice once(Declaration declaration, String confirm, Class<?> beanClass) {
		OnceAdvice once = new OnceAdvice(declaration, key(declaration),
				confirm.isBlank() ? null : new KeyExpression(declaration, sharedContext, "confirm", confirm), filters,
				claims, beanClass, beans);
		if (once.answersUndeclaredNull() && !once.replies && warnedOf.add(declaration.method())) {
			logger.warn(declaration.label() + " returns null for a key that is in the filter '" + declaration.filter()
					+ "', but the method is not @Nullable. Mark it @Nullable, or return void or an Optional.");
		}
		return once;
	}

	private KeyExpression key(Declaration declaration) {
		return new KeyExpression(declaration, sharedContext);
	}

	// An overriding method's annotations replace those of the same type that it inherits.
	private static <A extends Annotation> List<Declaration> declarations(MergedAnnotations annotations, Class<A> type,
			Method method, Class<?> beanClass) {
		return annotations.stream(type)
			.filter(MergedAnnotationPredicates.firstRunOf(MergedAnnotation::getAggregateIndex))
			.map((annotation) -> declaration(annotation, method, beanClass))
			.toList();
	}

	private static Declaration declaration(MergedAnnotation<?> annotation, Method method, Class<?> beanClass) {
		Method annotated = (annotation.getSource() instanceof Method source) ? BridgeMethods.resolve(source) : method;
		// The methods of a JDK proxy, such as a repository, are final and have no
		// generics.
		Method implementation = Proxy.isProxyClass(beanClass) ? annotated : method;
		ResolvableType returned = ResolvableType.forMethodReturnType(implementation, beanClass);
		Class<?> returnType = returned.resolve(method.getReturnType());
		ResultKind kind = ResultKind.of(implementation, returnType);
		Declaration declaration = new Declaration(annotation.getType().getSimpleName(), annotated, implementation,
				returnType, kind, kind.valueType(implementation, returned), annotation.getString("filter"),
				annotation.getString("key"));
		int hidden = implementation.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
		if (hidden != 0) {
			throw declaration.refusal("would have no effect, because the method is " + Modifier.toString(hidden),
					"Remove that modifier, and call the method from another bean.");
		}
		return declaration;
	}

}
