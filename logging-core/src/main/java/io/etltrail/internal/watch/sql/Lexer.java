package io.etltrail.internal.watch.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts SQL into tokens. It drops comments and the text of literals. */
final class Lexer {

    /** Limits the nesting of parentheses, because the scanner recurses into them on the job's own stack. */
    private static final int MAX_DEPTH = 200;

    private static final List<Token> SYMBOLS = IntStream.range(0, 128)
            .mapToObj(c -> new Token(Token.Type.SYMBOL, Character.toString(c), "", List.of()))
            .toList();

    private final String sql;
    private final Syntax syntax;
    private final boolean backslashEscapes;
    private final Deque<List<Token>> outer = new ArrayDeque<>();
    private List<Token> tokens = new ArrayList<>();
    private int at;
    private boolean broken;

    private Lexer(String sql, Syntax syntax, boolean backslashEscapes) {
        this.sql = sql;
        this.syntax = syntax;
        this.backslashEscapes = backslashEscapes;
    }

    /** The tokens, or null if a quote, a comment or a parenthesis is not closed. */
    static @Nullable List<Token> tokens(String sql, Syntax syntax, boolean backslashEscapes) {
        Lexer lexer = new Lexer(sql, syntax, backslashEscapes);
        while (lexer.at < sql.length() && !lexer.broken) {
            lexer.next();
        }
        return lexer.broken || !lexer.outer.isEmpty() ? null : lexer.tokens;
    }

    private void next() {
        char c = sql.charAt(at);
        if (c <= ' ' || Character.isSpaceChar(c) || c == '\uFEFF') {
            at++;
        } else if (startsLineComment(c)) {
            while (at < sql.length() && peek(0) != '\n' && (peek(0) != '\r' || syntax == Syntax.MYSQL)) {
                at++;
            }
        } else if (c == '/' && peek(1) == '*') {
            blockComment();
        } else if (c == '\'') {
            skipQuoted('\'', backslashEscapes);
            tokens.add(Token.LITERAL);
        } else if (c == '"' || c == '`') {
            quotedName(c);
        } else if (c == '[' && (syntax == Syntax.SQL_SERVER || syntax == Syntax.SQLITE)) {
            quotedName(']');
        } else if (c == '$' && dollarQuoted()) {
            tokens.add(Token.LITERAL);
        } else if (isWordPart(c)) {
            word();
        } else {
            symbol(c);
        }
    }

    private boolean startsLineComment(char c) {
        return switch (c) {
            case '-' -> peek(1) == '-' && (syntax != Syntax.MYSQL || peek(2) <= ' ');
            case '#' -> syntax == Syntax.MYSQL;
            case '/' -> peek(1) == '/' && syntax == Syntax.H2;
            default -> false;
        };
    }

    private void blockComment() {
        at += 2;
        if (syntax == Syntax.MYSQL && peek(0) == '!') {
            // MySQL executes the text of such a comment, after the optional version number.
            do {
                at++;
            } while (Character.isDigit(peek(0)));
            return;
        }
        boolean nests = syntax == Syntax.POSTGRESQL || syntax == Syntax.H2 || syntax == Syntax.SQL_SERVER;
        int depth = 1;
        while (depth > 0 && at < sql.length()) {
            boolean closes = sql.startsWith("*/", at);
            boolean opens = nests && sql.startsWith("/*", at);
            depth += closes ? -1 : opens ? 1 : 0;
            at += closes || opens ? 2 : 1;
        }
        broken = depth > 0;
    }

    private void skipQuoted(char close, boolean escapes) {
        for (at++; at < sql.length(); at++) {
            char c = sql.charAt(at);
            if ((c == '\\' && escapes) || (c == close && peek(1) == close)) {
                at++;
            } else if (c == close) {
                at++;
                return;
            }
        }
        broken = true;
    }

    private void quotedName(char close) {
        int start = at;
        skipQuoted(close, close == '"' && syntax == Syntax.MYSQL && backslashEscapes);
        if (!broken) {
            String name = sql.substring(start + 1, at - 1).replace("" + close + close, "" + close);
            tokens.add(new Token(
                    Token.Type.QUOTED_NAME, name.toLowerCase(Locale.ROOT), sql.substring(start, at), List.of()));
        }
    }

    private boolean dollarQuoted() {
        int tag = 1;
        while (Character.isLetterOrDigit(peek(tag)) || peek(tag) == '_') {
            tag++;
        }
        if (peek(tag) != '$' || syntax == Syntax.MYSQL || syntax == Syntax.SQLITE || syntax == Syntax.SQL_SERVER) {
            return false;
        }
        skipPast(sql.substring(at, at + tag + 1), at + tag + 1);
        return true;
    }

    private void skipPast(String close, int from) {
        int found = sql.indexOf(close, from);
        broken = found < 0;
        at = found + close.length();
    }

    private void word() {
        int start = at;
        boolean isNumber = true;
        for (; isWordPart(peek(0)); at++) {
            isNumber &= peek(0) >= '0' && peek(0) <= '9';
        }
        if (isNumber) {
            tokens.add(Token.LITERAL);
            return;
        }
        String typed = sql.substring(start, at);
        String word = typed.toLowerCase(Locale.ROOT);
        if (peek(0) == '\'' && word.equals("e") && syntax == Syntax.POSTGRESQL) {
            skipQuoted('\'', true);
            tokens.add(Token.LITERAL);
        } else if (peek(0) == '\'' && (word.equals("q") || word.equals("nq")) && syntax == Syntax.STANDARD) {
            // Oracle's q'[text]' ends at the counterpart of its first character.
            int bracket = "[({<".indexOf(peek(1));
            skipPast((bracket < 0 ? peek(1) : "])}>".charAt(bracket)) + "'", at + 2);
            tokens.add(Token.LITERAL);
        } else {
            tokens.add(new Token(Token.Type.WORD, word, typed, List.of()));
        }
    }

    private boolean isWordPart(char c) {
        return (c >= 'a' && c <= 'z')
                || (c >= 'A' && c <= 'Z')
                || (c >= '0' && c <= '9')
                || c == '_'
                || c == '$'
                || c == '@'
                || (c == '#' && (syntax == Syntax.SQL_SERVER || syntax == Syntax.STANDARD))
                || (c >= 128 && !Character.isSpaceChar(c));
    }

    private void symbol(char c) {
        at++;
        if (c == '(') {
            outer.push(tokens);
            tokens = new ArrayList<>();
            broken = outer.size() > MAX_DEPTH;
        } else if (c != ')') {
            tokens.add(SYMBOLS.get(c));
        } else if (outer.isEmpty()) {
            broken = true;
        } else {
            Token group = new Token(Token.Type.GROUP, "", "", tokens);
            tokens = outer.pop();
            tokens.add(group);
        }
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : '\0';
    }
}
