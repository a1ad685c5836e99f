package io.etltrail.internal.records;

import io.etltrail.internal.Names;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Suggests the right name for a misspelt key or attribute. It looks only at names, and calls no getter. */
final class PropertyHints {

    private static final int DEPTH = 3;

    private PropertyHints() {}

    /**
     * Returns " Did you mean 'name'?", with its leading space, for the first wanted property that is missing but
     * resembles one that the items have. Returns an empty string if there is none.
     */
    static String of(Collection<String> wanted, List<Object> items) {
        Set<String> paths = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Object item : items) {
            if (item instanceof Map<?, ?> map) {
                map.keySet().stream().filter(String.class::isInstance).forEach(key -> paths.add((String) key));
            } else {
                collect(item.getClass(), "", DEPTH, paths);
            }
        }
        return wanted.stream()
                .filter(path -> !paths.contains(path))
                .flatMap(path -> Names.nearest(path, paths).stream())
                .findFirst()
                .map(path -> " Did you mean '" + path + "'?")
                .orElse("");
    }

    private static void collect(Class<?> type, String prefix, int depth, Set<String> paths) {
        if (depth == 0 || type.isEnum() || type.getName().startsWith("java.")) {
            return;
        }
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    paths.add(prefix + field.getName());
                    collect(field.getType(), prefix + field.getName() + ".", depth - 1, paths);
                }
            }
        }
        for (Method method : type.getMethods()) {
            String name = method.getName();
            if (method.getParameterCount() == 0 && name.matches("get(?!Class$).+")) {
                paths.add(prefix + Character.toLowerCase(name.charAt(3)) + name.substring(4));
            }
        }
    }
}
