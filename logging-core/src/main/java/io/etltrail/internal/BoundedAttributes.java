package io.etltrail.internal;

import java.util.LinkedHashMap;
import java.util.Map;

/** Collects the attributes of one record up to their limits. Those that do not fit are left out and counted. */
public final class BoundedAttributes {

    public static final int COUNT_LIMIT = 1_000;

    /** For all names and values together. */
    public static final int CHARS_LIMIT = 1_000_000;

    /** The name of the attribute that says how many were left out. */
    public static final String CUT = "...[cut]";

    private final Map<String, String> kept = new LinkedHashMap<>();
    private int chars;
    private long leftOut;

    public static Map<String, String> fit(Map<String, String> attributes) {
        BoundedAttributes bounded = new BoundedAttributes();
        attributes.forEach(bounded::put);
        return bounded.toMap();
    }

    public void put(String name, String value) {
        String earlier = kept.get(name);
        int more = earlier == null ? name.length() + value.length() : value.length() - earlier.length();
        if (name.equals(CUT) && value.matches("\\d{1,18}")) {
            leftOut += Long.parseLong(value); // An earlier cut has left out this many.
        } else if (chars + more > CHARS_LIMIT || (earlier == null && kept.size() == COUNT_LIMIT)) {
            leftOut++;
            if (earlier != null) {
                kept.remove(name);
                chars -= name.length() + earlier.length();
            }
        } else {
            kept.put(name, value);
            chars += more;
        }
    }

    public Map<String, String> toMap() {
        if (leftOut > 0) {
            kept.put(CUT, Long.toString(leftOut));
        }
        return kept;
    }
}
