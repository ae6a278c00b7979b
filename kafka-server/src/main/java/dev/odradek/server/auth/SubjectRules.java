package dev.odradek.server.auth;

import dev.odradek.common.config.ConfigException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** ssl.principal.mapping.rules: the first rule that matches a certificate's whole subject names its user. */
public final class SubjectRules {
    private static final String KEY = "ssl.principal.mapping.rules";
    private static final String UP_TO_SLASH = "((?:\\\\.|[^\\\\/])*+)/";
    private static final Pattern NEXT_RULE =
            Pattern.compile("\\s*(?:DEFAULT|RULE:" + UP_TO_SLASH + UP_TO_SLASH + "([LU]?)/?)\\s*(?:,\\s*|$)");
    private static final Pattern ESCAPE_OR_GROUP = Pattern.compile("\\\\.|\\$(\\d)");
    private static final Rule DEFAULT = new Rule(Pattern.compile("(?s)^.*$"), "$0", "");

    private final List<Rule> rules = new ArrayList<>();

    private record Rule(Pattern pattern, String replacement, String letterCase) {
        String apply(String subject) {
            String name = pattern.matcher(subject).replaceAll(replacement);
            return switch (letterCase) {
                case "L" -> name.toLowerCase(Locale.ROOT);
                case "U" -> name.toUpperCase(Locale.ROOT);
                default -> name;
            };
        }
    }

    /** Throws a ConfigException. */
    public SubjectRules(String text) {
        Matcher next = NEXT_RULE.matcher(text.isBlank() ? "DEFAULT" : text);
        do {
            if (!next.lookingAt()) {
                throw new ConfigException(
                        KEY, text, "expected RULE:PATTERN/REPLACEMENT/[L|U] or DEFAULT, with commas between");
            }
            rules.add(next.group(1) == null ? DEFAULT : rule(next.group(1), next.group(2), next.group(3)));
        } while (next.region(next.end(), next.regionEnd()).regionStart() < next.regionEnd());
    }

    /** As in Kafka, a reference to a group that the pattern lacks stays as it is written. */
    private static Rule rule(String regex, String replacement, String letterCase) {
        Pattern pattern;
        try {
            pattern = Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new ConfigException(KEY, regex, e.getDescription());
        }
        int groups = pattern.matcher("").groupCount();
        String usable = ESCAPE_OR_GROUP
                .matcher(replacement)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) != null && Integer.parseInt(found.group(1)) > groups
                                ? "\\" + found.group()
                                : found.group()));
        try {
            // The empty alternative matches, so the replacement is read.
            Pattern.compile("|" + regex).matcher("").replaceFirst(usable);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(KEY, replacement, "expected $ only before the number or {name} of a group");
        }
        return new Rule(pattern, usable, letterCase);
    }

    public Optional<String> userOf(String subject) {
        return rules.stream()
                .filter(rule -> rule.pattern.matcher(subject).matches())
                .findFirst()
                .map(rule -> rule.apply(subject));
    }
}
