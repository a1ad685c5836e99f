package io.etltrail.batch.internal.upsert;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A key without the differences that a collation may ignore: letter case, accents, width, kana and trailing spaces. In
 * doubt, it treats two keys as equal, which costs an upsert only one more round trip.
 */
public record LooseKey(List<@Nullable Object> parts) {

    /** Older collations have no weights for symbols and for characters beyond the basic plane. */
    private static final Pattern WEIGHTLESS = Pattern.compile("[\\p{M}\\p{C}\\p{So}\\p{Lm}\\x{10000}-\\x{10FFFF}]");

    /** The letters that Unicode normalization does not decompose, but that collations treat as plain letters. */
    private static final Map<Character, String> PLAIN_LETTERS =
            Map.of('Æ', "AE", 'Œ', "OE", 'Ø', "O", 'Ł', "L", 'Đ', "D", 'Ð', "D", 'Ħ', "H", 'Ŧ', "T", 'Þ', "TH");

    public static LooseKey of(List<@Nullable Object> values) {
        return new LooseKey(
                values.stream().<@Nullable Object>map(LooseKey::loosen).toList());
    }

    private static @Nullable Object loosen(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        if (value instanceof Enum<?> constant) {
            return loosen(constant.name());
        }
        return value instanceof CharSequence || value instanceof Character || value instanceof Number
                ? fold(value.toString())
                : value;
    }

    /** Some collations take ß for one s, and others for two. */
    private static String fold(String text) {
        boolean isAscii = text.chars().allMatch(c -> c >= ' ' && c <= '~');
        String upper = isAscii ? text.toUpperCase(Locale.ROOT) : inPlainCapitals(text);
        return upper.contains("SS") ? upper.replaceAll("S+", "S").stripTrailing() : upper.stripTrailing();
    }

    private static String inPlainCapitals(String text) {
        String upper = Normalizer.normalize(text, Normalizer.Form.NFKD)
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT);
        StringBuilder folded = new StringBuilder();
        WEIGHTLESS.matcher(upper).replaceAll("").chars().forEach(c -> {
            char letter = (char) (c >= 'ァ' && c <= 'ヶ' ? c - 'ァ' + 'ぁ' : c);
            folded.append(PLAIN_LETTERS.getOrDefault(letter, String.valueOf(letter)));
        });
        return folded.toString();
    }
}
