package dev.odradek.codegen;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Reads a message definition.
 *
 * <pre>
 * # What the API is for.
 * api Heartbeat key=12 versions=0-4 flexible=4+      (or: record NAME versions=.., with fields straight after)
 * request                                            (then: response)
 *   name  [[]]type[?]  [versions]  [nullable=N+]  [tag=N]  [default=V]
 * </pre>
 *
 * A capitalised type is a struct. Its fields are indented below its first use; later uses share them.
 */
final class DefinitionParser {
    private static final int INDENT = 2;

    private final Deque<String> lines;
    private final Versions messageVersions;
    private final Map<String, List<Field>> structs = new LinkedHashMap<>();

    private DefinitionParser(Deque<String> lines, Versions messageVersions) {
        this.lines = lines;
        this.messageVersions = messageVersions;
    }

    static Definition parse(String text) {
        Deque<String> lines =
                new ArrayDeque<>(text.lines().filter(line -> !line.isBlank()).toList());
        require(text.startsWith("# "), "the first line must be a comment that says what the message is for");
        String about = lines.remove().substring("# ".length());
        List<String> header = words(Objects.requireNonNullElse(lines.poll(), ""));
        require(header.size() >= 2 && header.get(0).matches("api|record"), "expected api NAME or record NAME");
        String name = header.get(1);
        Map<String, String> options = options(header.subList(2, header.size()), List.of("key", "versions", "flexible"));
        Versions versions = Versions.parse(required(options, "versions"));
        Integer apiKey = header.get(0).equals("api") ? Integer.valueOf(required(options, "key")) : null;
        List<Definition.Body> bodies = new ArrayList<>();
        for (String side : apiKey == null ? List.of("") : List.of("Request", "Response")) {
            require(side.isEmpty() || side.equalsIgnoreCase(lines.poll()), "expected the " + side);
            bodies.add(new DefinitionParser(lines, versions).body(name + side));
        }
        require(lines.isEmpty(), "unexpected line " + lines.peek());
        return new Definition(name, about, apiKey, versions, versionsOr(options, "flexible", Versions.NONE), bodies);
    }

    private Definition.Body body(String className) {
        return new Definition.Body(className, fields(INDENT), structs);
    }

    private List<Field> fields(int indent) {
        List<Field> fields = new ArrayList<>();
        while (nextIndent() == indent) {
            Field field = field(words(lines.remove()));
            require(
                    field.tag() == null || fields.stream().noneMatch(other -> Objects.equals(other.tag(), field.tag())),
                    field.name() + " repeats the tag " + field.tag());
            fields.add(field);
            if (field.scalar().isEmpty() && !structs.containsKey(field.type())) {
                require(nextIndent() == indent + INDENT, field.name() + " has the unknown type " + field.type());
                structs.put(field.type(), fields(indent + INDENT));
            }
            require(
                    !field.isSingleStruct() || field.tag() != null,
                    field.name() + " is a lone struct, which needs a tag");
        }
        require(nextIndent() < indent, "unexpected indentation at " + lines.peek());
        return fields;
    }

    private Field field(List<String> words) {
        String name = words.get(0);
        require(words.size() >= 2, name + " has no type");
        String type = words.get(1);
        Map<String, String> options =
                options(words.subList(2, words.size()), List.of("versions", "nullable", "tag", "default"));
        Field field = new Field(
                name,
                type.replace("[]", "").replace("?", ""),
                type.startsWith("[]"),
                versionsOr(options, "versions", Versions.ALL),
                versionsOr(options, "nullable", type.endsWith("?") ? Versions.ALL : Versions.NONE),
                options.containsKey("tag") ? Integer.valueOf(options.get("tag")) : null,
                options.get("default"));
        require(field.versions().first() <= messageVersions.last(), name + " begins after the message's last version");
        return field;
    }

    private int nextIndent() {
        String next = lines.peek();
        return next == null ? 0 : next.length() - next.stripLeading().length();
    }

    /** A word without a key gives the versions. */
    private static Map<String, String> options(List<String> words, List<String> allowed) {
        Map<String, String> options = new HashMap<>();
        for (String word : words) {
            int equals = word.indexOf('=');
            String key = equals < 0 ? "versions" : word.substring(0, equals);
            require(allowed.contains(key), "unknown option " + word);
            require(options.put(key, word.substring(equals + 1)) == null, key + " is given twice");
        }
        return options;
    }

    private static String required(Map<String, String> options, String key) {
        String value = options.get(key);
        if (value == null) {
            throw new IllegalArgumentException(key + "= is missing");
        }
        return value;
    }

    private static Versions versionsOr(Map<String, String> options, String key, Versions otherwise) {
        String text = options.get(key);
        return text == null ? otherwise : Versions.parse(text);
    }

    private static List<String> words(String line) {
        return List.of(line.strip().split(" +"));
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
