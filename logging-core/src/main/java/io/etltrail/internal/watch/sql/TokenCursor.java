package io.etltrail.internal.watch.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A position in the tokens of one statement, or of one pair of parentheses. */
final class TokenCursor {

    private final List<Token> tokens;
    private int at;

    TokenCursor(List<Token> tokens) {
        this.tokens = tokens;
    }

    TokenCursor copy() {
        TokenCursor copy = new TokenCursor(tokens);
        copy.at = at;
        return copy;
    }

    boolean hasNext() {
        return at < tokens.size();
    }

    Token peek() {
        return peek(0);
    }

    /** Returns the token at this offset, which may be negative. Beyond either end it returns {@link Token#END}. */
    Token peek(int ahead) {
        int index = at + ahead;
        return index >= 0 && index < tokens.size() ? tokens.get(index) : Token.END;
    }

    Token next() {
        Token token = peek();
        at++;
        return token;
    }

    /** Moves past the words if they come next. */
    boolean take(String... words) {
        boolean found = standAt(0, words);
        at += found ? words.length : 0;
        return found;
    }

    /** Moves past all of these words that come next, in any order, and returns them. */
    List<String> takeAny(Set<String> words) {
        List<String> taken = new ArrayList<>();
        while (words.contains(peek().word())) {
            taken.add(next().word());
        }
        return taken;
    }

    /** Moves past the next occurrence of this sequence of words, if there is one. */
    boolean skipPast(String... words) {
        for (int ahead = 0; at + ahead < tokens.size(); ahead++) {
            if (standAt(ahead, words)) {
                at += ahead + words.length;
                return true;
            }
        }
        return false;
    }

    /** Whether this sequence of words occurs anywhere ahead, outside parentheses. */
    boolean has(String... words) {
        return copy().skipPast(words);
    }

    private boolean standAt(int ahead, String[] words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(ahead + i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    /** Moves past a name with its qualifiers, if one comes next. */
    @Nullable
    TableRef name() {
        if (!peek().isName()) {
            return null;
        }
        String catalog = "";
        String schema = "";
        String name = peek().text();
        StringJoiner typed = new StringJoiner(".").add(next().typed());
        while (peek().is(".") && (peek(1).isName() || peek(1).is("."))) {
            next();
            Token part = peek().isName() ? next() : Token.END;
            catalog = schema;
            schema = name;
            name = part.text();
            typed.add(part.typed());
        }
        return new TableRef(catalog, schema, name, typed.toString());
    }

    /** Moves past names that have commas between them. */
    List<TableRef> names() {
        List<TableRef> names = new ArrayList<>();
        do {
            take("only");
            TableRef name = name();
            if (name != null) {
                names.add(name);
            }
            take(".");
            take("*");
        } while (take(","));
        return names;
    }
}
