package io.etltrail.batch.internal.tracking;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Reaches the types and members that have one name in every version of Spring Batch, though not one package. */
public final class Members {

    private static final ClassValue<Set<String>> BATCH_TYPES = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return typesOf(type)
                    .filter(each -> each.getName().startsWith("org.springframework.batch."))
                    .map(Class::getSimpleName)
                    .collect(Collectors.toSet());
        }
    };

    private static final ClassValue<Map<String, List<Method>>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> type) {
            return Stream.of(type.getMethods()).collect(Collectors.groupingBy(Method::getName));
        }
    };

    private Members() {}

    /** Whether it is an instance of the Spring Batch class or interface with that simple name. */
    public static boolean is(@Nullable Object object, String batchType) {
        return object != null && BATCH_TYPES.get(object.getClass()).contains(batchType);
    }

    /** A field that need not be public. Null also if this version does not have it. */
    static @Nullable Object field(@Nullable Object owner, String name) {
        Field field = owner == null ? null : ReflectionUtils.findField(owner.getClass(), name);
        return field == null || !field.trySetAccessible() ? null : ReflectionUtils.getField(field, owner);
    }

    /** Calls the public method of that name which takes these arguments. Given a class, it calls a static one. */
    static @Nullable Object call(Object target, String name, Object... arguments) {
        Class<?> type = target instanceof Class<?> owner ? owner : target.getClass();
        for (Method method : METHODS.get(type).getOrDefault(name, List.of())) {
            if (takes(method, arguments) && method.trySetAccessible()) {
                return ReflectionUtils.invokeMethod(method, target, arguments);
            }
        }
        throw new IllegalStateException(type.getName() + " has no method " + name);
    }

    static Object get(Object target, String getter) {
        return Objects.requireNonNull(call(target, getter), getter);
    }

    static List<?> list(@Nullable Object collection) {
        return collection instanceof Collection<?> all ? List.copyOf(all) : List.of();
    }

    /** What a scoped proxy stands for at this moment. */
    static @Nullable Object unscoped(@Nullable Object bean) {
        return bean instanceof ScopedObject scoped ? scoped.getTargetObject() : bean;
    }

    private static boolean takes(Method method, Object[] arguments) {
        Class<?>[] parameters = method.getParameterTypes();
        boolean takes = parameters.length == arguments.length;
        for (int i = 0; takes && i < parameters.length; i++) {
            takes = ClassUtils.isAssignableValue(parameters[i], arguments[i]);
        }
        return takes;
    }

    private static Stream<Class<?>> typesOf(@Nullable Class<?> type) {
        return type == null
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(type),
                        Stream.concat(
                                Stream.of(type.getInterfaces()).flatMap(Members::typesOf),
                                typesOf(type.getSuperclass())));
    }
}
