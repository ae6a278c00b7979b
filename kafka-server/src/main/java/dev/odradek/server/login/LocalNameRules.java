package dev.odradek.server.login;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Turns a Kerberos principal into a user name, by rules in the style of krb5.conf's auth_to_local. Immutable. */
final class LocalNameRules {
    private static final Pattern RULE = Pattern.compile("RULE:\\[(?<count>\\d{1,9}):(?<format>[^]]*)]"
            + "(?:\\((?<filter>[^)]*)\\))?"
            + "(?:s/(?<from>[^/]*)/(?<to>[^/]*)/(?<everywhere>g)?)?"
            + "/?(?<case>[LU])?");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d{0,9})");
    /** An escaped separator is not taken apart: such a principal gets no name. */
    private static final Pattern PRINCIPAL = Pattern.compile("([^/@\\\\]+(?:/[^/@\\\\]+)*)@([^/@]+)");

    private interface Rule {
        /** {@code parts} holds the realm, and then the components of the name. */
        Optional<String> apply(List<String> parts);
    }

    private final List<Rule> rules;

    /** Throws IllegalArgumentException, naming the rule and its fault. */
    LocalNameRules(List<String> rules, String defaultRealm) {
        this.rules = rules.stream()
                .map(text -> text.equals("DEFAULT") ? firstComponentIn(defaultRealm) : parse(text))
                .toList();
    }

    /** The result of the first rule that applies. Empty if none does, or if that result is not a plain name. */
    Optional<String> nameOf(String principal) {
        Matcher whole = PRINCIPAL.matcher(principal);
        if (!whole.matches()) {
            return Optional.empty();
        }
        List<String> parts = new ArrayList<>(List.of(whole.group(1).split("/")));
        parts.add(0, whole.group(2));
        return rules.stream()
                .flatMap(rule -> rule.apply(parts).stream())
                .findFirst()
                .filter(name -> !name.isEmpty() && !name.contains("/") && !name.contains("@"));
    }

    private static Rule firstComponentIn(String realm) {
        return parts -> parts.size() <= 3 && parts.get(0).equals(realm) ? Optional.of(parts.get(1)) : Optional.empty();
    }

    private static Rule parse(String text) {
        Matcher rule = RULE.matcher(text);
        if (!rule.matches()) {
            throw new IllegalArgumentException(
                    text + " is neither DEFAULT nor of the form RULE:[n:format](filter)s/from/to/");
        }
        int count = Integer.parseInt(rule.group("count"));
        String format = rule.group("format");
        if (PLACEHOLDER
                .matcher(format)
                .results()
                .anyMatch(place -> place.group(1).isEmpty() || Integer.parseInt(place.group(1)) > count)) {
            throw new IllegalArgumentException("the format of " + text + " may use only $0 to $" + count);
        }
        Pattern filter = compile(text, Objects.requireNonNullElse(rule.group("filter"), ".*"));
        Pattern from = compile(text, Objects.requireNonNullElse(rule.group("from"), ""));
        String to = Objects.requireNonNullElse(rule.group("to"), "");
        checkReplacement(text, from, to);
        boolean everywhere = rule.group("everywhere") != null;
        String letterCase = Objects.requireNonNullElse(rule.group("case"), "");
        return parts -> Optional.of(parts)
                .filter(all -> all.size() == count + 1)
                .map(all -> fill(format, all))
                .filter(filter.asMatchPredicate())
                .map(from::matcher)
                .map(name -> everywhere ? name.replaceAll(to) : name.replaceFirst(to))
                .map(name -> inCase(letterCase, name));
    }

    private static String fill(String format, List<String> parts) {
        return PLACEHOLDER
                .matcher(format)
                .replaceAll(place -> Matcher.quoteReplacement(parts.get(Integer.parseInt(place.group(1)))));
    }

    private static String inCase(String letterCase, String name) {
        return switch (letterCase) {
            case "L" -> name.toLowerCase(Locale.ROOT);
            case "U" -> name.toUpperCase(Locale.ROOT);
            default -> name;
        };
    }

    private static Pattern compile(String rule, String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(rule + " has a faulty regular expression: " + e.getDescription(), e);
        }
    }

    /** Java reads a replacement only after a match, which the empty alternative provides. */
    private static void checkReplacement(String rule, Pattern from, String to) {
        try {
            compile(rule, "|" + from.pattern()).matcher("").replaceFirst(to);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new IllegalArgumentException(rule + " has a faulty replacement: " + e.getMessage(), e);
        }
    }
}
